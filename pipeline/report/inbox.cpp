#include "pipeline/report/inbox.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "messages/requests/dream.hpp"
#include "pipeline/dream/gather/gaps.hpp"
#include "pipeline/edit/approval.hpp"
#include "pipeline/edit/quarantine.hpp"
#include "pipeline/edit/viewer_actions.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/notes/shelves.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/report/governance.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t most_waiting_of_a_kind = 100;
constexpr std::size_t longest_held_text = 4000;

using inbox_items = std::vector<inbox_item>;

std::string in_words(std::string_view code) {
  return code.empty() ? "no reason was given" : replace_all(replace_all(code, "_", " "), "-", " ");
}

inbox_item item_about(const fact_card& card, inbox_kind kind, std::string reason) {
  return {kind, card.id, card.text, std::move(reason), card.created, {card}, "", choices_for(card)};
}

result<inbox_items> waiting_conflicts(const source& from) {
  GITMEM_TRY(const auto pairs, facts::open_conflicts(from.memory));
  inbox_items items;
  for (const auto& [first, second] : pairs) {
    auto sides = cards_of({first, second}, from);
    const auto against = [&](const char* key, const char* label, action_kind what,
                             std::size_t side) {
      auto made = offer(key, label, what, sides[side]);
      made.act.rival = sides[1 - side].id;
      made.act.seen += sides[1 - side].seen;
      return made;
    };
    auto choices = std::vector{against("1", "Keep the first", action_kind::keep, 0),
                               against("2", "Keep the second", action_kind::keep, 1),
                               against("b", "Both are true", action_kind::keep_both, 0),
                               offer("e", "Edit the first", action_kind::edit, sides[0]),
                               offer("E", "Edit the second", action_kind::edit, sides[1])};
    auto title = format("{}  ⇄  {}", sides[0].text, sides[1].text);
    items.push_back({inbox_kind::conflict, first.id + second.id, std::move(title),
                     "These contradict each other. The one that you keep replaces the other.",
                     std::max(first.created, second.created), std::move(sides), "",
                     std::move(choices)});
  }
  return items;
}

result<inbox_items> waiting_stale_facts(const source& from) {
  GITMEM_TRY(const auto anchored, from.memory.facts({.anchored = true}, repo_kind::project));
  inbox_items items;
  for (const auto& item : anchored)
    if (has_stale_code(item, from.where)) {
      const auto card = card_of(item, from);
      auto& added = items.emplace_back(
          item_about(card, inbox_kind::stale,
                     format("It was read from {}, which no longer says so.", item.anchor->path)));
      added.choices = {offer("v", "Still true", action_kind::verify, card),
                       offer("e", "Edit", action_kind::edit, card),
                       offer("x", "Forget", action_kind::forget, card)};
    }
  return items;
}

result<inbox_items> waiting_drafts(const source& from) {
  GITMEM_TRY(const auto drafts, edit::waiting_drafts(from.memory));
  inbox_items items;
  for (const auto& item : drafts)
    items.push_back(item_about(card_of(item, from), inbox_kind::draft,
                               format("No agent is told this until you accept it ({}).",
                                      in_words(tag::reason_among(item.tags)))));
  for (const auto& filed : notes::read_notes(from.where, note_shelf::drafts))
    items.push_back({.kind = inbox_kind::draft,
                     .id = filed.item.id,
                     .title = filed.item.title,
                     .reason = format("No agent is told this note until you accept it ({}).",
                                      in_words(tag::reason_among(filed.item.tags))),
                     .time = filed.item.updated,
                     .body = shorten(filed.item.body, longest_held_text),
                     .choices = {{"a", "Accept", {action_kind::accept_draft, filed.item.id}},
                                 {"x", "Drop", {action_kind::drop_draft, filed.item.id}}}});
  return items;
}

result<inbox_items> waiting_in_quarantine(const source& from) {
  inbox_items items;
  if (from.where.asked_by == origin::agent)
    return items;
  GITMEM_TRY(const auto held, edit::list_quarantine(from.memory, from.where));
  for (const auto& each : held) {
    auto reason =
        format("This {} was held back as unsafe ({}).", each.kind(), in_words(each.reason));
    if (const auto* item = std::get_if<fact>(&each.content)) {
      items.push_back(item_about(card_of(*item, from), inbox_kind::quarantine, std::move(reason)));
      continue;
    }
    // A held transcript is not redacted, so it stays off the screen.
    const auto* document = std::get_if<note>(&each.content);
    items.push_back({.kind = inbox_kind::quarantine,
                     .id = each.id,
                     .title = each.title(),
                     .reason = std::move(reason),
                     .time = each.time,
                     .body = document != nullptr
                                 ? shorten(document->body, longest_held_text)
                                 : format("To read it: gitmem quarantine open {}", each.id),
                     .choices = {{"a", "Release", {action_kind::release, each.id}},
                                 {"x", "Delete for good", {action_kind::drop_held, each.id}}}});
  }
  return items;
}

result<inbox_items> waiting_gaps(const source& from) {
  GITMEM_TRY(const auto records,
             storage::read_records(from.where.repo().root / config::layout::gaps));
  // People may edit the file.
  const auto redacted = redact::redactor::built_in(from.where.home);
  inbox_items items;
  for (const auto& record : records) {
    auto signal = dream::gather::decode_gap(record);
    if (!signal)
      continue;
    const auto key = edit::key_of(*signal);
    for (auto* text : {&signal->query, &signal->resolution_context, &signal->proposed_fact})
      *text = redacted(*text);
    auto& added = items.emplace_back(inbox_item{
        .kind = inbox_kind::gap,
        .id = key,
        .title = signal->proposed_fact.empty() ? signal->query : signal->proposed_fact,
        .reason = format("An agent looked for “{}”, and memory had nothing.", signal->query),
        .time = signal->time,
        .body = signal->resolution_context});
    if (!signal->proposed_fact.empty())
      added.choices.push_back(
          {"a", "Remember", {action_kind::accept_gap, key, "", signal->proposed_fact}});
    added.choices.push_back({"x", "Drop", {action_kind::drop_gap, key}});
  }
  return items;
}

/// A finding starts with the id of its fact, or else with the path of its document.
std::optional<inbox_item> finding_item(const std::string& kind, const std::string& subject,
                                       const std::string& remark, timestamp linted,
                                       const source& from) {
  inbox_item item{.kind = inbox_kind::lint,
                  .id = hex_hash(kind + subject + remark),
                  .title = subject,
                  .reason = format("It {}.", remark),
                  .time = linted};
  if (const auto card = card_with_id(subject, from)) {
    // What a person has looked at since is mended, and what is stale or in conflict is listed as
    // that.
    const auto stored = from.memory.find(subject);
    if (!stored || !is_active(*stored) || stored->hand_edited || last_supported(*stored) > linted ||
        card->stale || card->in_conflict)
      return std::nullopt;
    item.title = card->text;
    item.facts = {*card};
    item.choices = {offer("c", "Confirm", action_kind::confirm, *card),
                    offer("e", "Edit", action_kind::edit, *card),
                    offer("x", "Forget", action_kind::forget, *card)};
  } else if (!storage::stamp_of(from.where.repo().root / subject)) {
    return std::nullopt;
  }
  item.choices.push_back({"i", "Ignore", {action_kind::mute_finding, item.id}});
  return item;
}

/// From the report of the last dream that linted. Age alone asks nothing of a person: it would
/// list most facts of an old history. The health figures count those.
result<inbox_items> waiting_findings(const source& from) {
  static const RE2 finding{R"(- \*\*([\w-]+)\*\* (\S+) (.+))"};
  const auto root = from.where.repo().root;
  const auto file = root / config::layout::lint_report;
  GITMEM_TRY(const auto report, storage::read_file_or_empty(file));
  GITMEM_TRY(const auto muted, storage::read_file_or_empty(root / edit::muted_findings));
  const auto linted = storage::stamp_of(file).value_or(file_stamp{}).modified();
  inbox_items items;
  std::string kind;
  std::string subject;
  std::string remark;
  for (const auto line : lines_of(report))
    if (RE2::FullMatch({line.data(), line.size()}, finding, &kind, &subject, &remark) &&
        kind != name(lint_kind::reverify))
      if (auto item = finding_item(kind, subject, remark, linted, from);
          item && !contains(muted, item->id))
        items.push_back(std::move(*item));
  return items;
}

}  // namespace

result<inbox> read_inbox(const source& from) {
  inbox waiting;
  for (const auto read : {waiting_conflicts, waiting_proposals, waiting_stale_facts, waiting_drafts,
                          waiting_in_quarantine, waiting_gaps, waiting_findings}) {
    GITMEM_TRY(auto items, read(from));
    waiting.total += items.size();
    std::ranges::stable_sort(items, std::greater{}, &inbox_item::time);
    keep_first(items, most_waiting_of_a_kind);
    for (auto& item : items)
      for (auto& each : item.choices)
        each.act.title = item.title;
    append_all(waiting.items, std::move(items));
  }
  return waiting;
}

}  // namespace gitmem::report
