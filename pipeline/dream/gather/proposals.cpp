#include <algorithm>

#include <re2/re2.h>

#include "messages/base/id.hpp"
#include "pipeline/dream/gather/gaps.hpp"
#include "pipeline/dream/gather/source_files.hpp"
#include "pipeline/dream/gather/sources.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/checkout/checkout_files.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::dream::gather {
namespace {

constexpr auto imx_triggers = ".imx/state/dream-triggers.jsonl";
constexpr std::size_t most_imx_triggers = 500;
constexpr auto imx_trigger_types =
    names("query_gap", "route_failure", "context_saturation", "large_task_completion",
          "entrenchment_risk", "policy_drift", "procedure_regression");
/// Under which keys the workspace's records may state a fact, the most telling first.
constexpr auto text_keys = names("proposed_fact", "fact", "text", "summary", "content", "message");
constexpr double proposed_confidence = 0.5;

/// A fact as its source words it, not yet redacted.
struct proposal {
  std::string text;
  std::string source;
  std::string session;
  std::string topic;  ///< Without one, the conventions choose.
  timestamp time;
  std::string doubt;  ///< Why it is only a draft, if it is.
};
using proposals = std::vector<proposal>;

timestamp time_of(const json& record, const source_file& file) {
  return record["ts"].time().value_or(file.modified);
}

/// Moves the signals to their history. Lines that are no signal stay for a person to mend.
result<void> take_gaps(gathered& dream, const redact::redactor& redact, proposals& found) {
  GITMEM_TRY(const auto content,
             storage::read_file_or_empty(dream.where.repo().root / config::layout::gaps));
  strings taken;
  std::string left;
  for (const auto line : lines_of(content)) {
    auto signal = decode_gap(json::parse_or_null(line));
    if (!signal) {
      left += trim(line).empty() ? "" : format("{}\n", line);
      continue;
    }
    for (auto* text : {&signal->query, &signal->resolution_context, &signal->proposed_fact})
      *text = redact(*text);
    taken.push_back(encode_gap(*signal).dump());
    found.push_back({signal->proposed_fact, "gap", signal->session, topic_of(*signal, dream.rules),
                     signal->time == timestamp{} ? dream.where.now : signal->time});
  }
  if (!taken.empty()) {
    dream.bookkeeping.emplace_back(put_file{config::layout::gaps, left, content});
    dream.bookkeeping.emplace_back(append_line{gap_history, join(taken, "\n")});
  }
  return {};
}

/// The triggers name no project, so they can only be drafts of this one.
void take_imx_triggers(const source_file& file, proposals& found) {
  const auto records = storage::parse_records(file.content);
  const auto count = static_cast<std::ptrdiff_t>(std::min(records.size(), most_imx_triggers));
  std::for_each(records.end() - count, records.end(), [&](const json& record) {
    const auto type = lower(record["trigger_type"].text());
    const auto query = record["query"].text();
    if (!contains(imx_trigger_types, type) || trim(query).empty())
      return;
    const auto task_class = record["context"]["task_class"].text();
    found.push_back({.text = format("IMX reports {}{}: {}", replace_all(type, "_", " "),
                                    task_class.empty() ? "" : " in " + task_class, query),
                     .source = "imx:" + record["source"].text(),
                     .session = record["context"]["task_id"].text(),
                     .topic = "imx",
                     .time = time_of(record, file),
                     .doubt = "imx_" + type});
  });
}

std::vector<json> records_of(const source_file& file) {
  const auto whole = json::parse(file.content);
  if (!whole)
    return storage::parse_records(file.content);
  return whole->as_list();
}

void take_records(const source_file& file, const proposal& model, proposals& found) {
  for (const auto& record : records_of(file)) {
    const auto* key = std::ranges::find_if(text_keys, [&](auto k) { return record[k].is_text(); });
    auto& item = found.emplace_back(model);
    item.text = key == text_keys.end() ? record.text() : record[*key].text();
    item.topic = record["topic"].text();
    item.time = time_of(record, file);
  }
}

/// The items of a list or, in a file that has none, its lines.
void take_lines(const source_file& file, const proposal& model, proposals& found) {
  static const RE2 list_item{R"(\pZ*(?:[-*+]|\d+[.)])\pZ+(?:\[S:[^\]]*\] *)?(.*?) *(?:<!--.*)?)"};
  strings items;
  strings lines;
  for (const auto line : split(file.content, "\r\n"))
    if (std::string item; RE2::FullMatch(one_line(line), list_item, &item))
      items.push_back(std::move(item));
    else if (!trim(line).starts_with('#') && split(line).size() > 2)
      lines.emplace_back(line);
  for (auto& text : items.empty() ? lines : items)
    found.emplace_back(model).text = std::move(text);
}

result<void> take_workspace(const workspace& where, watermarks& marks, proposals& found) {
  const auto& checkout = where.project.checkout;
  GITMEM_TRY(
      const auto candidates,
      read_changed(checkout, files_under(checkout, "workspace/dream-candidates", ""), marks));
  for (const auto& file : candidates) {
    // Anyone may have written a file that came with the repository.
    const bool is_foreign = storage::is_committed(file.path, checkout, where.env);
    const proposal model{.source = "workspace-candidate",
                         .time = file.modified,
                         .doubt = is_foreign ? "came_with_repository" : ""};
    const auto extension = lower(fs::path{file.path}.extension().string());
    if (extension.starts_with(".json"))
      take_records(file, model, found);
    else if (contains(strings{".md", ".markdown", ".txt"}, extension))
      take_lines(file, model, found);
  }
  strings audits;
  for (const auto& task : storage::list_folders(checkout / "workspace/tasks"))
    audits.push_back(format("workspace/tasks/{}/audit.jsonl", task));
  GITMEM_TRY(const auto trails, read_changed(checkout, audits, marks));
  for (const auto& file : trails)
    take_records(file, {.source = "workspace-audit", .doubt = "task_audit"}, found);
  return {};
}

fact fact_from(const proposal& item, const facts::conventions& rules,
               const redact::redactor& redact) {
  const auto whole = fact_text(facts::apply_vocabulary(rules, redact(item.text)));
  const auto source = one_line(redact(item.source));
  fact proposed{
      // Without a time, since a file's own changes with every clone and edit.
      .id = derived_id({}, "proposal/" + wording_key(whole)),
      .text = shorten(whole, longest_fact),
      .place = {.topic = item.topic.empty() ? facts::choose_topic(rules, whole, {})
                                            : topic_name(redact(item.topic))},
      .strength = strength::incidental,
      .confidence = proposed_confidence,
      .source = source_type::llm_inference,
      .from = {source, "gather", item.session.empty() ? source : one_line(redact(item.session))},
      .created = item.time};
  const auto hold = [&](fact_shelf shelf, std::string_view reason) {
    proposed.place.shelf = shelf;
    proposed.tags.push_back(tag::for_reason(reason));
  };
  if (const auto threat = redact::screen(whole))
    hold(fact_shelf::quarantine, name(*threat));
  else if (!item.doubt.empty())
    hold(fact_shelf::drafts, item.doubt);
  else if (proposed.text != whole)
    hold(fact_shelf::drafts, "too_long");
  return proposed;
}

}  // namespace

result<void> take_proposals(gathered& dream, watermarks& marks) {
  GITMEM_TRY(const auto redact, redact::redactor::of(dream.where));
  proposals found;
  GITMEM_CHECK(take_gaps(dream, redact, found));
  GITMEM_CHECK(take_workspace(dream.where, marks, found));
  GITMEM_TRY(const auto triggers, read_changed(dream.where.env["HOME"], {imx_triggers}, marks));
  for (const auto& file : triggers)
    take_imx_triggers(file, found);
  for (const auto& item : found)
    if (!trim(item.text).empty())
      dream.proposals.push_back(fact_from(item, dream.rules, redact));
  return {};
}

}  // namespace gitmem::dream::gather
