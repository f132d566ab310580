#include <algorithm>

#include "pipeline/episodes/parts.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/prose.hpp"

// The errors of an episode, each with what worked after it.
namespace gitmem::episodes {
namespace {

constexpr std::size_t longest_error_line = 160;
constexpr std::size_t longest_command_shown = 120;
constexpr std::size_t most_errors = 20;
constexpr std::size_t most_files_of_a_cure = 3;
/// In calls. A command that works later than this may work for any reason.
constexpr std::size_t farthest_success = 12;

/// The command that the failure is about: the one that its error names, or else the call's goal.
const shell::command& culprit_of(const run& failed, std::string_view error) {
  const auto named = split(error, " :'\"`");
  const auto& commands = failed.commands;
  auto found = std::ranges::find_if(commands, [&](const shell::command& each) {
    return each.words.front().text != "echo" &&
           std::ranges::any_of(each.words,
                               [&](const shell::word& word) { return word.text == named.back(); });
  });
  if (found == commands.end())
    found = std::ranges::find_if(commands, shell::is_goal);
  return found == commands.end() ? commands.front() : *found;
}

bool is_retry_of(const shell::command& failed, const shell::command& later) {
  auto one = shell::core_of(failed);
  auto other = shell::core_of(later);
  keep_first(one, 2);
  keep_first(other, 2);
  const auto purpose = shell::purpose_of(failed);
  return one == other || (purpose && purpose == shell::purpose_of(later)) ||
         (shell::inspects(failed) && !shell::core_of(failed).empty() &&
          one.front() == other.front() && one.front() != "git");
}

void add_cure(const stretch& work, const run& failed, const shell::command& culprit,
              episode_error& error) {
  const auto& told = work.told;
  const auto later =
      std::span{told.runs}.subspan(static_cast<std::size_t>(&failed - told.runs.data()) + 1);
  for (const auto& ran : later.first(std::min(later.size(), farthest_success))) {
    const auto retry = std::ranges::find_if(
        ran.commands, [&](const shell::command& each) { return is_retry_of(culprit, each); });
    if (!ran.worked || retry == ran.commands.end() ||
        contains(retry->words, "--help", &shell::word::text))
      continue;
    // What overrides a safeguard is no cure to pass on.
    if (std::ranges::any_of(names("-f", "--force", "--no-verify"), [&](std::string_view flag) {
          return contains(retry->words, flag, &shell::word::text) &&
                 !contains(culprit.words, flag, &shell::word::text);
        }))
      return;
    error.worked =
        excerpt_of(text::without_local_paths(shell::spelled(*retry), told.source.meta.cwd),
                   longest_command_shown);
    error.edited = told.files_edited(failed.event, ran.event);
    keep_first(error.edited, most_files_of_a_cure);
    return;
  }
}

}  // namespace

std::vector<episode_error> errors_of(const stretch& work) {
  std::vector<episode_error> all;
  const auto& cwd = work.told.source.meta.cwd;
  for (const auto& each : work.turns)
    for (const auto& ran : work.told.runs_of(each)) {
      const auto line =
          ran.failed && !ran.commands.empty() ? shell::distinct_error(ran.output) : "";
      if (line.empty())
        continue;
      const auto& culprit = culprit_of(ran, line);
      if (!shell::is_goal(culprit) && shell::avoidable_error(ran.output).empty())
        continue;
      episode_error error{
          .event = ran.event,
          .command = excerpt_of(text::without_local_paths(shell::spelled(culprit), cwd),
                                longest_command_shown),
          .line = excerpt_of(text::without_local_paths(line, cwd), longest_error_line),
          .key = shell::key_of_error(line),
          .is_avoidable = !shell::avoidable_error(ran.output).empty()};
      add_cure(work, ran, culprit, error);
      const auto earlier = std::ranges::find(all, error.key, &episode_error::key);
      if (earlier != all.end() && !error.worked.empty())
        *earlier = std::move(error);
      else if (earlier == all.end() && all.size() < most_errors && !error.line.empty())
        all.push_back(std::move(error));
    }
  return all;
}

}  // namespace gitmem::episodes
