#include <algorithm>

#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/posting.hpp"
#include "pipeline/proposals/review/decide.hpp"
#include "storage/git/branches.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::proposals::review {
namespace {

/// Sessions, notes and logs say what happened, and stay whatever becomes of the trial.
bool is_on_trial(const std::string& path) {
  return is_governed_path(path) || is_summary_path(path) || path == config::layout::conventions ||
         path.starts_with("procedures/") || path.starts_with("skills/");
}

result<decision<hypothesis_report>> start_trial(const std::string& words, const workspace& where) {
  if (const auto trial = current_hypothesis(where.repo()); !trial.empty())
    return fail(errc::refused, "memory is on {} already; keep or drop that first", trial);
  if (trim(words).empty())
    return fail(errc::usage, "give the hypothesis a name");
  const auto branch = "hypothesis/" + branch_part(words);
  if (storage::run_git(where.repo(), where.env, {"show-ref", "--verify", "refs/heads/" + branch}))
    return fail(errc::refused, "{} has a branch {} already; choose another name",
                where.repo().root.string(), branch);
  const changeset changes{where.repo(), "umx: start " + branch, {switch_branch{branch}}};
  return decision<hypothesis_report>{{changes}, {branch}};
}

result<decision<hypothesis_report>> end_trial(hypothesis_step step, const std::string& branch,
                                              const workspace& where) {
  const auto repo = where.repo();
  GITMEM_TRY(const auto git, storage::branches::open(repo, where));
  GITMEM_TRY(const auto files, storage::git_repo::open(repo.root));
  const auto main = git.resolve(format("refs/heads/{}", storage::main_branch));
  if (main.empty() || git.fork_point(main, files.head()) != main)
    return fail(errc::refused, "main has moved since {} began; merge it there with git first",
                branch);
  GITMEM_TRY(auto paths, git.changed_paths(main, files.head()));
  GITMEM_TRY(const auto edited, files.changed_paths());
  for (const auto& path : edited)
    add_once(paths, path);
  const bool is_proposed = step == hypothesis_step::keep && has_governed_mode(where, repo.kind);
  std::erase_if(paths, [](const std::string& path) { return !is_on_trial(path); });

  const snapshot before{repo.kind, [&](const std::string& path) { return git.read(main, path); }};
  GITMEM_TRY(const auto tried,
             redacted(difference(paths, before, work_tree_of(repo), where.now), where));
  decision<hypothesis_report> outcome{
      .report = {branch, tried.facts.describe(), is_proposed && !tried.empty()}};
  if (step == hypothesis_step::show)
    return outcome;

  changeset changes{repo, format("umx: {} {}", name(step), branch)};
  if (step == hypothesis_step::drop || is_proposed)
    put_back(paths, before, work_tree_of(repo), changes.operations);
  if (is_proposed)
    GITMEM_CHECK(post(tried, {branch_for(kinds::hypothesis, branch.substr(branch.find('/')))},
                      repo.kind, where, changes.operations));
  // Or the next reading of the sessions would teach it again.
  for (const auto& edit : tried.facts.all())
    if (step == hypothesis_step::drop && !edit.before)
      changes.operations.emplace_back(
          append_line{config::layout::local_removals,
                      storage::encode_removal(subject_of(edit).id, removal_reason::undo,
                                              {where.now, where.machine})});
  changes.operations.emplace_back(switch_branch{std::string{storage::main_branch}});
  outcome.changes.push_back(std::move(changes));
  return outcome;
}

}  // namespace

result<decision<hypothesis_report>> decide(const hypothesis_request& request,
                                           const workspace& where) {
  // On a hypothesis, agents are told what nobody has reviewed.
  if (request.step != hypothesis_step::show)
    GITMEM_CHECK(facts::require_person(where, format("{} a hypothesis", name(request.step))));
  if (request.step == hypothesis_step::start)
    return start_trial(request.name, where);
  const auto branch = where.has_project() ? current_hypothesis(where.repo()) : "";
  if (branch.empty() && request.step == hypothesis_step::show)
    return decision<hypothesis_report>{};
  if (branch.empty())
    return fail(errc::refused,
                "no hypothesis is being tried; 'gitmem hypothesis start' begins one");
  if (!request.name.empty() && request.name != branch &&
      branch != "hypothesis/" + branch_part(request.name))
    return fail(errc::not_found, "memory is on {}, not on '{}'", branch, one_line(request.name));
  return end_trial(request.step, branch, where);
}

}  // namespace gitmem::proposals::review
