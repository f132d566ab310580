#include "pipeline/episodes/episodes.hpp"

#include "config/json.hpp"
#include "messages/base/id.hpp"
#include "pipeline/episodes/parts.hpp"
#include "pipeline/shell/output.hpp"

namespace gitmem::episodes {
namespace {

constexpr std::size_t longest_request = 2000;
constexpr std::size_t most_files_listed = 60;

std::string request_of(const stretch& work) {
  constexpr std::size_t least_room = 40;
  std::string words;
  for (const auto& each : work.turns)
    if (words.size() + least_room < longest_request)
      words.append(excerpt_of(each.prompt, longest_request - words.size())).push_back('\n');
  return std::string{trim(words)};
}

std::string first_branch_of(const session_meta& meta) {
  const auto found = std::ranges::find(meta.foreign, "branch", &foreign_keys::value_type::first);
  return found == meta.foreign.end() ? "" : json::parse_or_null(found->second).text();
}

/// A transcript names only the branch on which it started, and git names that of each commit.
void add_commits(const stretch& work, episode& made) {
  for (const auto& each : work.turns)
    for (const auto& ran : work.told.runs_of(each))
      for (auto& shown : commits_made_by(ran)) {
        if (shown.branch != "detached")
          made.branch = std::move(shown.branch);
        made.commits.push_back(
            {std::move(shown.hash), excerpt_of(shown.subject, longest_request / 10)});
      }
}

episode episode_of(const stretch& work, std::string branch) {
  const auto& told = work.told;
  const auto& meta = told.source.meta;
  const auto started = told.evidence_at(work.begin()).time;
  episode made{.id = derived_id(started, format("episode {} {}", meta.id, work.begin())),
               .session = meta.id,
               .first_event = work.begin(),
               .end_event = work.end(),
               .started = started,
               .ended = told.evidence_at(work.end() - 1).time,
               .agent = one_line(meta.tool),
               .branch = std::move(branch),
               .worktree = meta.cwd,
               .headless = meta.headless,
               .by_others = meta.by_others,
               .title = title_of(work),
               .request = request_of(work),
               .is_planned = std::ranges::any_of(work.turns, &turn::is_plan),
               .outcome = outcome_of(work),
               .cause = cause_of(work),
               .next_steps = next_steps_of(work),
               .postponed = postponed_in(work),
               .decisions = decisions_of(work),
               .edited = told.files_edited(work.begin(), work.end()),
               .errors = errors_of(work)};
  for (const auto& view : told.views)
    if (view.event >= work.begin() && view.event < work.end() &&
        made.read.size() < most_files_listed)
      add_once(made.read, view.path);
  keep_first(made.edited, most_files_listed);
  add_commits(work, made);
  return made;
}

}  // namespace

std::vector<episode> episodes_of(const session& source, const fs::path& checkout,
                                 const episode* before) {
  const auto told = read_story(source, checkout);
  auto branch = before != nullptr ? before->branch : first_branch_of(source.meta);
  std::vector<episode> all;
  for (const auto& work : cut_at_new_requests(told))
    branch = all.emplace_back(episode_of(work, branch)).branch;
  return all;
}

}  // namespace gitmem::episodes
