#include "pipeline/notes/shelves.hpp"

#include <algorithm>
#include <set>

#include "pipeline/recall/search.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/codec/notes.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"

namespace gitmem::notes {

std::vector<filed_note> read_notes(const repo_ref& repo, std::optional<note_shelf> only) {
  std::vector<filed_note> found;
  for (const auto& path : storage::list_note_files(repo, only))
    if (auto content = storage::read_file(repo.root / path))
      if (auto item = storage::decode_note(*content, path))
        found.push_back({std::move(*item), repo, path, std::move(*content)});
  return found;
}

std::vector<filed_note> read_notes(const workspace& where, std::optional<note_shelf> only) {
  std::vector<filed_note> found;
  for (const auto& repo : storage::repos_of(where))
    append_all(found, read_notes(repo, only));
  return found;
}

std::vector<filed_note> notes_named(std::string_view name, const std::vector<filed_note>& among) {
  const auto wanted = lower(trim(name, " \t\r\n[]"));
  std::vector<filed_note> whole;
  std::vector<filed_note> in_part;
  for (const auto& each : among)
    if (lower(each.item.id) == wanted || lower(each.item.key) == wanted)
      whole.push_back(each);
    else if (!wanted.empty() && contains(lower(each.item.id), wanted))
      in_part.push_back(each);
  return whole.empty() ? in_part : whole;
}

result<filed_note> find_note(std::string_view name, const workspace& where) {
  auto found = notes_named(name, read_notes(where));
  if (found.empty())
    return fail(errc::not_found, "no note has the id or key '{}'; `gitmem notes list` shows them",
                shorten(one_line(name), 80));
  if (std::ranges::any_of(found, [&](auto& each) { return each.item.id != found[0].item.id; }))
    return fail(errc::invalid, "'{}' names several notes, such as {} and {}; give a whole id",
                one_line(name), found.front().item.id, found.back().item.id);
  return std::move(found.front());
}

result<bool> is_found_again(const note_report& report, const workspace& where) {
  const auto& item = report.item;
  const auto filed = storage::read_file(report.file).and_then([](const std::string& content) {
    return storage::decode_note(content, "");
  });
  if (!filed || filed->id != item.id)
    return false;
  if (item.shelf != note_shelf::shared && item.shelf != note_shelf::local)
    return true;
  GITMEM_TRY(
      const auto hits,
      recall::search_entries(
          {.text = replace_all(format("{} {}", item.key, item.title), "\"", " "), .limit = 200},
          where));
  return contains(hits, item.id, &recall::entry_hit::id);
}

operation create(const note& item) {
  return put_file{storage::path_of(item), storage::encode_note(item), ""};
}

operation discard(const filed_note& old) {
  return remove_file{old.path, old.content.size()};
}

void rewrite(const filed_note& old, const note& item, std::vector<operation>& writes) {
  if (item.shelf == old.item.shelf) {
    writes.emplace_back(put_file{old.path, storage::encode_note(item), old.content});
    return;
  }
  writes.push_back(discard(old));
  writes.emplace_back(put_note{item});
}

decision<edit_report> judge_drafts(verdict word, bool all, strings& ids, const workspace& where) {
  constexpr std::size_t shortest_note_id = 4;
  const auto waiting = read_notes(where, note_shelf::drafts);
  std::set<std::string> named;
  std::erase_if(ids, [&](const std::string& id) {
    // So short a part may as well be a fact's.
    const auto found =
        id.size() < shortest_note_id ? std::vector<filed_note>{} : notes_named(id, waiting);
    if (found.size() == 1)
      named.insert(found.front().path);
    return found.size() == 1;
  });
  decision<edit_report> decided;
  for (const auto& each : waiting) {
    if (!all && !named.contains(each.path))
      continue;
    auto kept = each.item;
    kept.shelf = note_shelf::shared;
    tag::drop_reason(kept.tags);
    const bool accepts = word == verdict::accept;
    auto& changes =
        decided.changes.emplace_back(changeset{each.repo, commit_message("accept", kept)});
    if (accepts)
      rewrite(each, kept, changes.operations);
    else
      changes = {each.repo, "umx: drop a draft", {discard(each)}};
    decided.report.changes.push_back(
        {accepts ? change_kind::added : change_kind::dropped, kept.id, kept.title, "note"});
  }
  return decided;
}

std::string commit_message(std::string_view deed, const note& item) {
  return item.shelf == note_shelf::shared ? format("umx: {} {}\n\n{}", deed, item.id, item.title)
                                          : format("umx: {}", deed);
}

std::string why_held(const note& item) {
  return format("it reads like an attempt to steer agents ({})", tag::reason_among(item.tags));
}

bool hold_if_unsafe(note& item) {
  const auto threat = redact::screen(
      format("{}\n{}\n{}\n{}", item.title, item.body, join(item.aliases, "\n"), item.status));
  if (threat) {
    item.shelf = note_shelf::quarantine;
    add_once(item.tags, tag::for_reason(name(*threat)));
  }
  return threat.has_value();
}

bool is_unresolved(const note& item) {
  constexpr auto words =
      names("open", "review", "approved", "changes_requested", "blocked", "failed", "partial",
            "in_progress", "unresolved", "new", "investigating", "investigate_further");
  return contains(words, replace_all(replace_all(lower(item.status), " ", "_"), "-", "_"));
}

}  // namespace gitmem::notes
