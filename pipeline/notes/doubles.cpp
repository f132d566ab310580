#include "pipeline/notes/doubles.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace gitmem::notes {
namespace {

std::map<std::string, std::vector<filed_note>, std::less<>> by_identity(const repo_ref& repo) {
  std::map<std::string, std::vector<filed_note>, std::less<>> groups;
  for (const auto shelf : {note_shelf::shared, note_shelf::local})
    for (auto& each : read_notes(repo, shelf))
      if (const auto identity = identity_of(each.item); !identity.empty())
        groups[identity].push_back(std::move(each));
  for (auto& [identity, group] : groups)
    std::ranges::stable_sort(group, std::greater{}, [](auto& each) { return each.item.updated; });
  return groups;
}

/// The lines of the body that are not among the known ones, which gain them.
std::string unknown_lines(std::string_view body, std::set<std::string>& known) {
  std::string lines;
  for (const auto line : lines_of(body))
    if (const auto text = trim(line, "-* \t");
        !line.starts_with('#') && !text.empty() && known.emplace(text).second)
      lines += format("- {}\n", text);
  return lines;
}

}  // namespace

std::string identity_of(const note& item) {
  if (item.kind != note_kind::pull_request && item.kind != note_kind::oss_candidate)
    return "";
  auto known_as = item.aliases;
  known_as.insert(known_as.begin(), item.key);
  for (const auto& each : known_as)
    if (lower(each).starts_with(format("{}:", name(item.kind))))
      return lower(each);
  return "";
}

std::vector<filed_note> notes_with_identity(std::string_view identity, const repo_ref& repo) {
  auto groups = by_identity(repo);
  const auto found = groups.find(identity);
  return found == groups.end() ? std::vector<filed_note>{} : std::move(found->second);
}

note merged(const std::vector<filed_note>& doubles) {
  auto kept = doubles.front().item;
  kept.key = identity_of(kept);
  std::set<std::string> known;
  unknown_lines(kept.body, known);
  for (const auto& each : std::span{doubles}.subspan(1)) {
    const auto& older = each.item;
    const bool is_dated = older.created != timestamp{};
    if (is_dated)
      kept.created = std::min(kept.created, older.created);
    if (older.shelf == note_shelf::local)
      kept.shelf = note_shelf::local;  // What was kept out of git stays out.
    for (const auto names : {&note::tags, &note::aliases, &note::links})
      for (const auto& word : older.*names)
        add_once(kept.*names, word);
    if (const auto lines = unknown_lines(older.body, known); !lines.empty())
      kept.body += format("\n\n## Earlier capture{}\n\n{}",
                          is_dated ? " of " + iso_date(older.updated) : "", trim(lines));
  }
  return kept;
}

merged_doubles merge_doubles(const workspace& where) {
  merged_doubles plan;
  if (!where.has_project())
    return plan;
  for (const auto& [identity, group] : by_identity(where.repo())) {
    if (group.size() < 2)
      continue;
    const auto kept = merged(group);
    for (const auto& older : std::span{group}.subspan(1)) {
      plan.operations.push_back(discard(older));
      plan.settled.push_back({kept.id, kept.title, older.item.id, older.item.title,
                              format("both are notes of {}", identity)});
    }
    rewrite(group.front(), kept, plan.operations);
  }
  return plan;
}

}  // namespace gitmem::notes
