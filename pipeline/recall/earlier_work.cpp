#include "pipeline/recall/earlier_work.hpp"

#include <algorithm>
#include <cmath>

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
constexpr std::size_t most_work_done = 3;

constexpr std::size_t fewest_terms_of_a_request = 3;
constexpr std::size_t most_files_to_start_from = 5;
/// The share of all files' chances that those which are named must have.
constexpr double enough_to_point = 0.26;
constexpr double least_share_of_a_file = 0.02;
/// Of a request's words, weighed by their rarity.
constexpr double enough_to_be_alike = 0.55;
constexpr std::size_t episodes_compared = 5;
constexpr double least_share_with_edits = 0.45;

constexpr std::size_t commits_read_of_a_file = 12;
constexpr std::size_t fewest_commits_together = 5;
constexpr std::size_t most_times_busier = 2;
constexpr double nearly_always = 0.85;
/// A commit that touches more is about none of its files in particular.
constexpr std::size_t most_files_of_a_commit = 12;

remark episode_remark(const episode& item, std::string line) {
  return {.why = reason::episode, .id = item.id, .text = std::move(line), .source = item.session};
}

/// A commit, a review or a question is like earlier ones, which changed no file.
bool looks_like_a_chore(const request_context& asked) {
  double all = 0;
  double with_edits = 0;
  for (const auto& [item, score] : asked.like_work) {
    const auto weight = std::pow(score, 4);
    all += weight;
    with_edits += item.edited.empty() ? 0 : weight;
  }
  return asked.like_work.size() >= episodes_compared && with_edits < least_share_with_edits * all;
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

/// It must show in its own line why it is like the request.
void offer_like_work(selection& block, const request_context& asked,
                     const storage::history_index& history) {
  std::vector<episode> alike;
  for (const auto& [item, score] : asked.like_work)
    if (alike.size() < episodes_compared && !item.edited.empty())
      alike.push_back(item);
  if (alike.empty() || alike.front().title.empty() || is_routine(alike.front(), alike))
    return;
  auto& item = alike.front();
  item.next_steps.clear();
  if (asked.share_in(story_of_episode(item, episode_state::current)) < enough_to_be_alike)
    return;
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

/// An agent knows of a file's own test and of lock files, and does not edit what tools keep.
bool goes_without_saying(const fs::path& edited, const fs::path& partner) {
  const auto one = lower(edited.stem().string());
  const auto other = lower(partner.stem().string());
  const bool has_its_name = (contains(one, other) || contains(other, one)) &&
                            contains(lower(edited.string() + partner.string()), "test");
  return edited == partner || has_its_name || is_lock_file(partner.string()) ||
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

/// Where the code was at fault, another command's working explains nothing.
bool has_a_cure(const episode_error& failed) {
  return !failed.worked.empty() &&
         (failed.is_avoidable ? failed.worked != failed.command : !failed.edited.empty());
}

/// That it will not go away by itself is worth knowing, even with no cure.
bool is_avoidable(const episode_error& failed) {
  return failed.is_avoidable;
}

}  // namespace

recent_work work_to_tell(const selection& block) {
  auto work = recent_work_in(block.where, unfinished_for, block.asked.session);
  std::erase_if(work.done,
                [&](const episode& item) { return item.ended < block.where.now - recent_for; });
  keep_first(work.done, most_work_done);
  return work;
}

void offer_unfinished_work(selection& block, const recent_work& work) {
  if (work.unfinished)
    block.offer(episode_remark(*work.unfinished, line_of_episode(*work.unfinished)));
}

void offer_work_done(selection& block, const recent_work& work) {
  if (work.done.empty())
    return;
  const auto history = storage::history_index::open(block.where.repo());
  if (auto line = history ? line_of_work_done(work.done, *history, block.where) : ""; !line.empty())
    block.offer(episode_remark(work.done.front(), std::move(line)));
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
    if (looks_like_a_chore(asked))
      return;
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
  const auto met_in =
      episodes->find({.error = key, .until = block.where.now, .limit = episodes_read});
  for (const auto tells_enough : {has_a_cure, is_avoidable})
    for (const auto& item : met_in)
      for (const auto& failed : item.errors)
        if (failed.key == key && tells_enough(failed)) {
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
  if (!path.ends_with(".md"))
    offer_revert_among(block, commits, path, *history);
  offer_partner_among(block, commits, path, told, *history);
}

}  // namespace gitmem::recall
