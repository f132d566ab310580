#include "pipeline/recall/earlier_work.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/recall/episode_lines.hpp"
#include "pipeline/recall/likely_files.hpp"
#include "pipeline/recall/prompt_match.hpp"
#include "pipeline/shell/output.hpp"

namespace gitmem::recall {
namespace {

constexpr std::chrono::days unfinished_for{14};
constexpr std::chrono::days recent_for{3};
constexpr std::chrono::days trap_for{180};
constexpr std::size_t most_work_done = 2;

constexpr std::size_t fewest_terms_of_a_request = 3;
constexpr std::size_t most_files_to_start_from = 5;
/// The share of all files' chances that those which are named must have.
constexpr double enough_to_point = 0.32;
constexpr double least_share_of_a_file = 0.02;
constexpr std::size_t opening_of_a_request = 400;
/// Of a request's words, weighed by their rarity.
constexpr double enough_to_be_alike = 0.6;

constexpr std::size_t commits_read_of_a_file = 12;
constexpr std::size_t fewest_commits_together = 5;
constexpr double nearly_always = 0.85;
/// A commit that touches more is about none of its files in particular.
constexpr std::size_t most_files_of_a_commit = 12;

remark episode_remark(const episode& item, std::string line) {
  return {.why = reason::episode, .id = item.id, .text = std::move(line), .source = item.session};
}

void offer_files(selection& block, const request_context& asked,
                 const storage::history_index& history) {
  strings paths;
  double share = 0;
  for (const auto& file : likely_files(asked, history, block.where, most_files_to_start_from)) {
    share += file.share;
    if (file.share >= least_share_of_a_file && !contains(block.asked.prompt, file.path))
      paths.push_back(file.path);
  }
  if (share >= enough_to_point && !paths.empty())
    block.offer({.why = reason::files,
                 .id = "files",
                 .text = "Files to start from, going by earlier work: " + join(paths, ", ")});
}

/// A chore such as a review or a commit is like many, and none of them tells anything.
void offer_like_work(selection& block, const request_context& asked,
                     const storage::history_index& history) {
  if (asked.like_work.empty())
    return;
  auto item = asked.like_work.front().item;
  if (item.edited.empty() || item.title.empty() ||
      asked.share_in(format("{} {} {}", head_bytes(item.request, opening_of_a_request),
                            item.outcome, item.cause)) < enough_to_be_alike)
    return;
  item.next_steps.clear();
  if (const auto state = state_of(item, history, block.where); state != episode_state::changed)
    block.offer(episode_remark(item, line_of_episode(item, state)));
}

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
    if (contains(item.cause, file) &&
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

void offer_partner_among(selection& block, const std::vector<project_commit>& commits,
                         const std::string& path, const session_log& told) {
  std::map<std::string_view, std::size_t> together;
  for (const auto& commit : commits)
    for (const auto& file : commit.files)
      if (file.path != path)
        ++together[file.path];
  const auto best = std::ranges::max_element(together, {}, &decltype(together)::value_type::second);
  if (best == together.end() || best->second < fewest_commits_together ||
      static_cast<double>(best->second) < nearly_always * static_cast<double>(commits.size()) ||
      told.has_met(best->first) || !storage::stamp_of(block.where.project.checkout / best->first))
    return;
  block.offer({.why = reason::files,
               .id = format("with {}", best->first),
               .text = format("{} changed together with {} in {} of its last {} commits.", path,
                              best->first, best->second, commits.size())});
}

}  // namespace

void offer_unfinished_work(selection& block) {
  if (const auto left = recent_work_in(block.where, unfinished_for, block.asked.session).unfinished)
    block.offer(episode_remark(*left, line_of_episode(*left)));
}

void offer_work_done(selection& block) {
  auto done = recent_work_in(block.where, recent_for, block.asked.session).done;
  keep_first(done, most_work_done);
  const auto history =
      done.empty() ? fail(error{}) : storage::history_index::open(block.where.repo());
  for (const auto& item : done)
    if (history)
      block.offer(
          episode_remark(item, line_of_episode(item, state_of(item, *history, block.where))));
}

void offer_for_request(selection& block, session_log& told) {
  const auto& where = block.where;
  if (!where.has_project() || told.has_met("a request") || !storage::has_history(where.repo()))
    return;
  const request_context asked{request_in(block.asked.prompt), where};
  if (asked.terms.size() < fewest_terms_of_a_request)
    return;
  told.meet("a request");
  if (const auto history = storage::history_index::open(where.repo())) {
    offer_files(block, asked, *history);
    offer_like_work(block, asked, *history);
  }
}

void offer_earlier_cure(selection& block, std::string_view output) {
  constexpr std::size_t episodes_read = 5;
  const auto line = shell::distinct_error(output);
  const auto episodes = line.empty() || !block.where.has_project()
                            ? std::nullopt
                            : storage::episode_index::open(block.where.repo());
  if (!episodes)
    return;
  const auto key = shell::key_of_error(line);
  for (const auto& item :
       episodes->find({.error = key, .until = block.where.now, .limit = episodes_read}))
    for (const auto& failed : item.errors)
      if (failed.key == key && !failed.worked.empty() &&
          (failed.worked != failed.command || !failed.edited.empty())) {
        block.offer({.why = reason::episode,
                     .id = "error " + key,
                     .text = line_of_error(item, failed),
                     .source = item.session});
        return;
      }
}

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
  offer_revert_among(block, commits, path, *history);
  offer_partner_among(block, commits, path, told);
}

}  // namespace gitmem::recall
