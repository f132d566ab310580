#include <algorithm>

#include "pipeline/recall/earlier_work.hpp"
#include "pipeline/recall/likely_files.hpp"

// What the history of a file has to say when it is first edited.
namespace gitmem::recall {
namespace {

constexpr std::chrono::days trap_for{180};
constexpr std::size_t commits_read_of_a_file = 12;
constexpr std::size_t fewest_commits_together = 5;
constexpr std::size_t most_times_busier = 2;
constexpr double nearly_always = 0.85;
/// A commit that touches more is about none of its files in particular.
constexpr std::size_t most_files_of_a_commit = 12;

void offer_bug_in(selection& block, const std::string& path,
                  const storage::history_index& history) {
  const auto episodes = storage::episode_index::open(block.where.repo());
  if (!episodes)
    return;
  const auto file = fs::path{path}.filename().string();
  for (auto& item : episodes->find({.edited = path,
                                    .since = block.where.now - trap_for,
                                    .until = block.where.now,
                                    .limit = commits_read_of_a_file}))
    if (contains(item.cause, file) && !item.errors.empty() &&
        state_of(item, history, block.where) == episode_state::current) {
      item.next_steps.clear();
      block.offer(episode_remark(item, line_of_episode(item)));
      return;
    }
}

void offer_revert_among(selection& block, const std::vector<project_commit>& commits,
                        const std::string& path, const storage::history_index& history) {
  for (const auto& tried : commits)
    for (const auto& revert : history.undoers(tried, undoing::reverted))
      if (revert.authored > block.where.now - trap_for &&
          tried.category != commit_category::revert &&
          history.undoers(revert, undoing::reverted).empty()) {
        block.offer({.why = reason::episode,
                     .id = tried.hash,
                     .text = format("On {}, {} reverted \"{}\", which had changed {}.",
                                    iso_date(revert.authored), revert.short_hash(),
                                    one_line(tried.subject), path)});
        return;
      }
}

/// An agent knows of a file's own test, of lock files and changelogs, and does not edit what tools
/// keep.
bool goes_without_saying(const fs::path& edited, const fs::path& partner) {
  const auto one = lower(edited.stem().string());
  const auto other = lower(partner.stem().string());
  const bool has_its_name = (contains(one, other) || contains(other, one)) &&
                            contains(lower(edited.string() + partner.string()), "test");
  return edited == partner || has_its_name || is_kept_by_routine(partner.string()) ||
         partner.string().starts_with('.');
}

void offer_partner_among(selection& block, const std::vector<project_commit>& commits,
                         const std::string& path, const session_log& told,
                         const storage::history_index& history) {
  std::map<std::string_view, std::size_t> together;
  for (const auto& commit : commits)
    for (const auto& file : commit.files)
      if (!goes_without_saying(path, file.path))
        ++together[file.path];
  const auto best = std::ranges::max_element(together, {}, &decltype(together)::value_type::second);
  if (best == together.end() || best->second < fewest_commits_together ||
      static_cast<double>(best->second) < nearly_always * static_cast<double>(commits.size()) ||
      told.has_met(best->first) || !storage::stamp_of(block.where.project.checkout / best->first))
    return;
  // A file that nearly every commit changes goes with none in particular.
  if (history.count({.path = std::string{best->first}}) >
      most_times_busier * history.count({.path = path}))
    return;
  block.offer({.why = reason::files,
               .id = format("with {}", best->first),
               .text = format("{} changed together with {} in {} of its last {} commits.", path,
                              best->first, best->second, commits.size())});
}

}  // namespace

void offer_for_first_edit(selection& block, const std::string& path, session_log& told) {
  const auto& where = block.where;
  if (!where.has_project() || path.empty() || told.has_met(path) ||
      !storage::has_history(where.repo()))
    return;
  told.meet(path);
  told.meet("a request");
  const auto history = storage::history_index::open(where.repo());
  if (!history)
    return;
  auto commits = history->commits(
      {.repo = "", .path = path, .skipped = false, .limit = commits_read_of_a_file});
  std::erase_if(commits, [](const project_commit& each) {
    return each.files.size() > most_files_of_a_commit;
  });
  offer_bug_in(block, path, *history);
  if (!path.ends_with(".md"))
    offer_revert_among(block, commits, path, *history);
  offer_partner_among(block, commits, path, told, *history);
}

}  // namespace gitmem::recall
