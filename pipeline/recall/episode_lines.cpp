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
  auto line = format("On {}, {} {} \"{}\".", iso_date(item.ended), item.worker(),
                     item.is_finished() ? "worked on" : "did not finish", item.title);
  if (!item.is_finished()) {
    for (const auto& step : item.next_steps)
      line += format(" {}{}", step, step.ends_with('.') || step.ends_with('"') ? "" : ".");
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
  const bool is_another = failed.worked != failed.command;
  const auto edits = failed.edited.empty() || (failed.is_avoidable && is_another)
                         ? ""
                         : " after edits of " + some_of(failed.edited);
  const auto cure = failed.worked.empty() || (!is_another && edits.empty())
                        ? std::string{"No cure was seen"}
                    : is_another ? format("Then `{}` worked{}", failed.worked, edits)
                                 : "It worked" + edits;
  return format("On {}, `{}` failed {}with the same output, \"{}\". {}. [{}]", iso_date(item.ended),
                failed.command, item.by_others ? "for a teammate " : "", failed.line, cure,
                short_id(item.id));
}

std::string line_of_work_done(const std::vector<episode>& items,
                              const storage::history_index& history, const workspace& where) {
  strings parts;
  for (const auto& item : items) {
    const auto state = state_of(item, history, where);
    const bool goes_by_its_commit = !item.is_planned && !item.commits.empty();
    const bool has_a_name = goes_by_its_commit || item.is_planned || !item.title.ends_with("…");
    if (has_a_name && state != episode_state::changed)
      parts.push_back(format("on {}, {} {} \"{}\"{} [{}]", iso_date(item.ended), item.agent,
                             goes_by_its_commit ? "committed" : "worked on",
                             goes_by_its_commit ? item.commits.front().subject : item.title,
                             state == episode_state::reverted ? ", which was reverted later" : "",
                             short_id(item.id)));
  }
  return parts.empty() ? "" : format("Last done on this branch: {}.", join(parts, "; "));
}

bool is_routine(const episode& item, const std::vector<episode>& others) {
  constexpr std::size_t opening = 24;
  constexpr std::ptrdiff_t fewest_of_a_routine = 3;
  return std::ranges::count_if(others, [&](const episode& other) {
           return head_bytes(other.title, opening) == head_bytes(item.title, opening);
         }) >= fewest_of_a_routine;
}

recent_work recent_work_in(const workspace& where, std::chrono::days span,
                           std::string_view own_session) {
  recent_work found;
  const auto index =
      where.has_project() ? storage::episode_index::open(where.repo()) : std::nullopt;
  if (!index)
    return found;
  const auto latest =
      index->find({.may_be_on = where.branch.empty() ? std::nullopt : std::optional{where.branch},
                   .since = where.now - span,
                   .until = where.now,
                   .limit = recent_episodes_read});
  for (const auto& item : latest) {
    const bool is_own = !own_session.empty() && item.session.ends_with(own_session);
    // A script's run matters here only for what it changed.
    const bool is_idle = item.headless && item.edited.empty();
    if (is_own || is_idle || item.by_others || item.title.empty() ||
        !is_of_this_place(item, where) || is_routine(item, latest))
      continue;
    // Later work in the same place has taken up what was left, or the person has moved on.
    if (!item.is_finished() && !found.unfinished && found.done.empty())
      found.unfinished = item;
    else if (!item.edited.empty() || !item.commits.empty())
      found.done.push_back(item);
  }
  for (auto& item : found.done)
    item.next_steps.clear();
  return found;
}

}  // namespace gitmem::recall
