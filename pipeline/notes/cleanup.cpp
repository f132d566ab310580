#include <algorithm>
#include <deque>

#include "pipeline/notes/curator.hpp"
#include "pipeline/notes/decide.hpp"
#include "pipeline/notes/generated_paths.hpp"
#include "pipeline/notes/learning.hpp"
#include "pipeline/notes/shelves.hpp"

namespace gitmem::notes {
namespace {

/// Each note is held against this many before it, which keeps the search linear.
constexpr std::size_t most_compared = 25;

/// Returns the generated paths that the note's list of files, its aliases and its links had.
strings strike_generated(note& item, const generated_paths& is_generated) {
  strings struck;
  std::string body;
  bool lists_files = false;
  for (const auto line : lines_of(item.body)) {
    if (line.starts_with('#'))
      lists_files = contains(lower(line), "files");
    const bool is_bullet = is_list_item(line);
    if (lists_files && is_bullet && is_generated(line.substr(2)))
      struck.emplace_back(trim(line.substr(2), "` "));
    else
      body.append(line).push_back('\n');
  }
  if (!struck.empty())
    item.body = trim(body);
  for (auto* names : {&item.aliases, &item.links})
    std::erase_if(*names, [&](std::string_view name) {
      const auto path = name.substr(name.starts_with("file:") ? name.find(':') + 1 : 0);
      const bool goes = !contains(path, "#") && is_generated(path);
      if (goes)
        struck.emplace_back(path);
      return goes;
    });
  std::ranges::sort(struck);
  struck.erase(std::unique(struck.begin(), struck.end()), struck.end());
  return struck;
}

/// Remembers the latest pieces of work, to tell which of them the next one repeats.
class recent_work {
 public:
  std::string repeated_by(const note& item) {
    if (item.kind != note_kind::learning || item.shelf != note_shelf::shared)
      return "";
    auto work = learning_in(item);
    for (const auto& [id, earlier] : latest_)
      if (is_near_repeat(work, earlier))
        return id;
    latest_.emplace_front(item.id, std::move(work));
    keep_first(latest_, most_compared);
    return "";
  }

 private:
  std::deque<std::pair<std::string, learning>> latest_;
};

}  // namespace
result<decision<cleanup_report>> decide(const cleanup_request& request, const workspace& where) {
  auto stored = where.has_project() ? read_notes(where.repo()) : std::vector<filed_note>{};
  std::erase_if(stored, [](const filed_note& each) {
    return quotes_a_file(each.item.kind) || is_for_people_only(each.item.shelf);
  });
  std::ranges::stable_sort(stored, {}, [](auto& each) { return each.item.created; });
  const generated_paths is_generated{where.settings};
  notes::recent_work recent;
  decision<cleanup_report> decided{.report = {stored.size()}};
  changeset changes{where.repo(), "umx: clear generated files and near repeats from notes"};
  for (const auto& each : stored) {
    auto item = each.item;
    cleaned_note done{item.id, item.title, notes::strike_generated(item, is_generated)};
    if (const auto earlier = recent.repeated_by(item); !earlier.empty()) {
      done.removed_because = format("a near repeat of {}", earlier);
      changes.operations.push_back(discard(each));
    } else if (done.generated_files.empty()) {
      continue;
    } else {
      rewrite(each, item, changes.operations);
    }
    decided.report.cleaned.push_back(std::move(done));
  }
  if (!request.dry_run && !changes.operations.empty())
    decided.changes.push_back(std::move(changes));
  return decided;
}

}  // namespace gitmem::notes
