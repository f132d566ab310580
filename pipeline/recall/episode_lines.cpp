#include "pipeline/recall/episode_lines.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "storage/code_index/episode_index.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t files_checked_for_change = 3;
constexpr std::size_t commits_that_change_much = 10;
constexpr std::size_t most_files_in_a_line = 3;
constexpr std::size_t recent_episodes_read = 40;
/// A stored session's id has at least so much of the agent's own.
constexpr std::size_t kept_of_a_session_id = 8;

std::string some_of(strings paths) {
  const auto count = paths.size();
  keep_first(paths, most_files_in_a_line);
  return join(paths, ", ") +
         (count > paths.size() ? format(" and {} more", count - paths.size()) : "");
}

bool is_of_this_place(const episode& item, const workspace& where) {
  if (!item.branch.empty() && item.branch != "HEAD" && !where.branch.empty())
    return item.branch == where.branch;
  if (item.worktree.empty())
    return true;
  const auto inside = fs::path{item.worktree}.lexically_relative(where.project.checkout).string();
  return !inside.empty() && !inside.starts_with("..");
}

}  // namespace

episode_state state_of(const episode& item, const storage::history_index& history,
                       const workspace& where) {
  for (const auto& made : item.commits)
    if (const auto commit = history.find(made.hash);
        commit && !history.undoers(*commit, undoing::reverted).empty())
      return episode_state::reverted;
  const auto files =
      std::span{item.edited}.first(std::min(item.edited.size(), files_checked_for_change));
  const auto changed = std::ranges::count_if(files, [&](const std::string& path) {
    return !storage::stamp_of(where.project.checkout / path) ||
           history.count({.path = path, .authored_from = item.ended}) >= commits_that_change_much;
  });
  return 2 * changed > std::ssize(files) ? episode_state::changed : episode_state::current;
}

std::string story_of_episode(const episode& item, episode_state state) {
  auto line = format("On {}, {} {} \"{}\".", iso_date(item.ended), item.agent,
                     item.is_finished() ? "worked on" : "did not finish", item.title);
  if (!item.is_finished()) {
    line += ' ' + join(item.next_steps, " ");
    if (!item.edited.empty())
      line += format(" It had edited {}.", some_of(item.edited));
  } else if (!item.cause.empty()) {
    line += format(" It found: \"{}\"", item.cause);
  } else if (!item.commits.empty()) {
    line +=
        format(" It committed {} \"{}\".", item.commits.back().hash, item.commits.back().subject);
  } else if (!item.outcome.empty()) {
    line += format(" It reported: \"{}\"", item.outcome);
  }
  if (state == episode_state::reverted)
    line += " That was reverted later.";
  else if (state == episode_state::changed)
    line += " Its files have changed much since.";
  return line;
}

std::string line_of_episode(const episode& item, episode_state state) {
  return format("{} [{}]", story_of_episode(item, state), short_id(item.id));
}

std::string line_of_error(const episode& item, const episode_error& failed) {
  const auto cure =
      failed.worked == failed.command ? "It worked" : format("Then `{}` worked", failed.worked);
  return format("On {}, `{}` failed with the same output, \"{}\". {}{}. [{}]", iso_date(item.ended),
                failed.command, failed.line, cure,
                failed.edited.empty() ? "" : " after edits of " + some_of(failed.edited),
                short_id(item.id));
}

recent_work recent_work_in(const workspace& where, std::chrono::days span,
                           std::string_view own_session) {
  recent_work found;
  const auto index =
      where.has_project() ? storage::episode_index::open(where.repo()) : std::nullopt;
  if (!index)
    return found;
  for (auto& item : index->find(
           {.since = where.now - span, .until = where.now, .limit = recent_episodes_read})) {
    const bool is_own = own_session.size() >= kept_of_a_session_id &&
                        contains(item.session, own_session.substr(0, kept_of_a_session_id));
    if (is_own || item.headless || item.title.empty() || !is_of_this_place(item, where))
      continue;
    // Later work in the same place has taken up what was left, or the person has moved on.
    if (!item.is_finished() && !found.unfinished && found.done.empty())
      found.unfinished = std::move(item);
    else if (!item.edited.empty() || !item.commits.empty())
      found.done.push_back(std::move(item));
  }
  for (auto& item : found.done)
    item.next_steps.clear();
  return found;
}

}  // namespace gitmem::recall
