#include "pipeline/proposals/review/description.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "messages/base/id.hpp"
#include "pipeline/dream/finish/finish.hpp"
#include "pipeline/facts/quotations.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/proposals/review/outgoing_checks.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_paths.hpp"

namespace gitmem::proposals::review {
namespace {

constexpr std::string_view block_start = "<!-- umx:fact-delta:start -->";
constexpr std::string_view block_end = "<!-- umx:fact-delta:end -->";
/// GitHub takes a body of 65,536 characters, of which the list and the block each get this many.
constexpr std::size_t longest_part = 30'000;
constexpr std::size_t longest_summary = 120;
constexpr std::size_t most_quotations = 100;

std::string what_differs(const fact& before, const fact& after) {
  strings parts;
  if (before.text != after.text)
    parts.push_back("was: " + before.text);
  if (before.place != after.place)
    parts.push_back("moves to " + storage::path_of(after.place));
  if (before.strength != after.strength)
    parts.push_back(format("strength {} to {}", before.strength, after.strength));
  if (after.task && before.task != after.task)
    parts.emplace_back(name(*after.task));
  if (after.support.size() > before.support.size())
    parts.emplace_back("more evidence");
  return join(parts, "; ");
}

std::string detail_of(const fact_change& change, const facts::fact_edit& edit) {
  strings parts;
  add_once(parts, change.detail);
  if (!edit.after)
    return change.detail;
  const auto was = edit.before.value_or(fact{});
  if (edit.before)
    add_once(parts, what_differs(was, *edit.after));
  if (edit.restores)
    parts.emplace_back("comes back");
  for (const auto& rival : edit.after->conflicts_with)
    if (!contains(was.conflicts_with, rival))
      parts.push_back(format("in conflict with {}", short_id(rival)));
  if (edit.after->guard != was.guard)
    parts.push_back(edit.after->guard.empty() ? "no longer refuses commands"
                                              : "refuses commands like: " + edit.after->guard);
  return join(parts, "; ");
}

void add_source(proposed_change& change, const fact& item, const workspace& where) {
  if (item.support.empty()) {
    change.source = format("saved by {}, {}", item.from.tool, iso_date(item.created));
    return;
  }
  const auto& seen = item.support.back();
  const auto quoted = facts::quote(seen, item, where.repo()).value_or(facts::quotation{});
  change.quotation = quoted.words;
  change.source =
      format("{}session {}, {}", quoted.words.empty() ? "" : format("{} in ", name(quoted.role)),
             seen.session, iso_date(seen.time));
}

int urgency(const proposed_change& change) {
  using enum change_kind;
  return change.kind == replaced ? 0 : change.kind == dropped ? 1 : change.kind == added ? 2 : 3;
}

std::string list_item(const proposed_change& change) {
  auto text = format("- **{}** {} <sub>{}</sub>\n", name(change.kind), as_markdown(change.text),
                     as_markdown(short_id(change.id)));
  if (!change.detail.empty())
    text += format("  - {}{}\n", change.kind == change_kind::replaced ? "replaces: " : "",
                   as_markdown(change.detail));
  if (!change.quotation.empty())
    text += format("  > {}\n  >\n", as_markdown(change.quotation));
  if (!change.source.empty())
    text += format("  > <sub>{}</sub>\n", as_markdown(change.source));
  return text;
}

json block_entry(const fact& item) {
  json::members entry{{"fact_id", item.id},
                      {"topic", item.place.topic},
                      {"path", storage::path_of(item.place)},
                      {"summary", shorten(item.text, longest_summary)},
                      {"encoding_strength", item.strength}};
  if (!item.superseded_by.empty())
    entry.emplace_back("superseded_by", item.superseded_by);
  return json::object(entry);
}

/// Without what could end the fence or the block. Escaping would not do: `gh` 2.23 garbles a
/// reply whose text holds a backslash before `u00`.
std::string inert(const json& value) {
  return replace_all(fact_text(value.dump()), "```", "'''");
}

std::string delta_block(const delta& changes) {
  std::map<std::string, strings> lists;
  std::size_t length = 0;
  std::size_t left_out = 0;
  for (const auto& edit : changes.facts.all()) {
    const auto* list = !edit.after                                          ? "tombstoned"
                       : !edit.before                                       ? "added"
                       : is_active(*edit.before) && !is_active(*edit.after) ? "superseded"
                                                                            : "modified";
    auto entry = "\n  " + inert(block_entry(subject_of(edit)));
    if ((length += entry.size()) < longest_part)
      lists[list].push_back(std::move(entry));
    else
      ++left_out;
  }
  std::string block = R"({"version": 1)";
  for (const auto* list : {"added", "modified", "superseded", "tombstoned"})
    block += format(",\n \"{}\": [{}]", list, join(lists[list], ","));
  return format("### Fact Delta\n{}\n```json\n{}}}\n```\n{}\n{}", block_start, block, block_end,
                left_out > 0 ? format("\n{} more are in the diff.\n", left_out) : "");
}

}  // namespace

std::string title_of(std::string_view branch, const delta& changes) {
  constexpr std::size_t longest_topics = 50;
  const auto& kind = kind_of(branch);
  strings topics;
  for (const auto& edit : changes.facts.all())
    add_once(topics, one_line(subject_of(edit).place.topic));
  auto what = dream::finish::tally(changes.facts.describe());
  what = what.empty() ? "Change " + counted(paths_of(changes).size(), "file")
                      : format("{} in {}", what, shorten(join(topics, ", "), longest_topics));
  if (&kind == &kinds::rollback)
    what = format("Take back {}: {}", branch.substr(kind.prefix.size()), what);
  return format("[{}] {}", kind.title_tag, &kind == &kinds::lint ? "Lint report" : what);
}

strings paths_of(const delta& changes) {
  strings paths;
  for (const auto& edit : changes.facts.all())
    add_once(paths, storage::path_of(subject_of(edit).place));
  for (const auto& [path, edit] : changes.files)
    add_once(paths, path);
  if (!changes.tombstones.empty())
    add_once(paths, config::layout::tombstones);
  return paths;
}

std::vector<proposed_change> describe(const delta& changes, const workspace& where) {
  std::vector<proposed_change> lines;
  for (const auto& change : changes.facts.describe()) {
    const auto& edit = *changes.facts.find(change.id);
    lines.push_back({change.kind, change.id, change.text, detail_of(change, edit)});
    const bool has_news = brings_text(edit) || change.kind == change_kind::strengthened;
    if (has_news && lines.size() <= most_quotations)
      add_source(lines.back(), subject_of(edit), where);
  }
  for (const auto& line : changes.tombstones)
    if (const auto record = json::parse_or_null(line);
        changes.facts.find(record["fact_id"].text()) == nullptr)
      lines.push_back({change_kind::dropped, record["fact_id"].text(), record["match"].text(),
                       "a tombstone for whatever matches"});
  for (const auto& [path, edit] : changes.files)
    lines.push_back({edit.after.empty() ? change_kind::dropped : change_kind::updated, "", path,
                     "a file; see the diff"});
  std::ranges::stable_sort(lines, {}, urgency);
  // A session may have been stored under laxer rules than those of today.
  const auto redacted = redact::redactor::of(where);
  for (auto& line : lines)
    line.quotation = redacted ? (*redacted)(line.quotation) : "";
  return lines;
}

std::string as_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : one_line(text)) {
    if (contains(R"(\`*_[]<>|~&!$#)", {&c, 1}))
      escaped += '\\';
    escaped += c;
    // GitHub finds mentions and references after it has read the Markdown.
    if (c == '@' || c == '#')
      escaped += "&#8203;";
  }
  return escaped;
}

std::string body_of(std::string_view branch, const delta& changes, const workspace& where) {
  std::string list;
  std::size_t left_out = 0;
  const auto add = [&](const std::string& item) {
    if (list.size() + item.size() < longest_part)
      list += item;
    else
      ++left_out;
  };
  auto lines = describe(changes, where);
  withhold_quotations(lines, where);
  for (const auto& change : lines)
    add(list_item(change));
  if (const auto report = changes.files.find(config::layout::lint_report);
      report != changes.files.end())
    for (const auto line : lines_of(report->second.after))
      if (line.starts_with("- "))
        add(format("  - {}\n", as_markdown(replace_all(line.substr(2), "**", ""))));
  if (left_out > 0)
    list += format("- and {} more, which the diff shows\n", left_out);
  return format(
      "## {}\n\n{} No agent is told before it is merged.{}\n\n{}\n"
      "To approve, run `gitmem review approve` or, if the L2 workflow is set up, add the label "
      "`state: approved`. To reject, close this. To reject one fact, delete its line.\n\n{}",
      as_markdown(title_of(branch, changes)), kind_of(branch).summary,
      shares_sessions(where) ? "" : " Nothing is quoted, since the sessions are not shared.", list,
      delta_block(changes));
}

std::optional<strings> announced_additions(std::string_view body) {
  const auto start = body.find(block_start);
  const auto block = body.substr(std::min(start, body.size()), body.find(block_end, start) - start);
  const auto first = block.find('{');
  if (first == std::string_view::npos)
    return std::nullopt;
  const auto record = json::parse_or_null(block.substr(first, block.rfind('}') + 1 - first));
  for (const auto* list : {"added", "modified", "superseded", "tombstoned"})
    if (!record[list].is_array())
      return std::nullopt;
  strings ids;
  for (const auto& entry : record["added"].items())
    add_once(ids, entry["fact_id"].text());
  return ids;
}

bool lacks_delta_block(std::string_view body) {
  return !announced_additions(body) && !contains(body, "<!-- umx:legacy-pr-body -->");
}

}  // namespace gitmem::proposals::review
