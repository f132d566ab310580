#include "pipeline/report/remote_checks.hpp"

#include "config/sync_settings.hpp"
#include "storage/git/remote.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::report {

sync_condition check_sync(const workspace& where, problems& found) {
  const auto& settings = where.settings.of<config::sync_settings>();
  sync_condition condition{.signs = settings.sign_commits || settings.require_signed_commits,
                           .requires_signatures = settings.require_signed_commits};
  const auto repos = existing_repos(where);
  for (const auto& repo : repos) {
    if (!storage::has_origin(repo))
      continue;
    const auto root = repo.root.string();
    const auto queued = storage::queued_push::read(repo);
    condition.queued_pushes += queued ? 1U : 0U;
    if (const auto cause = config::read_small_file(repo.root / storage::sync_problem_file);
        !cause.empty())
      found.push_back(
          {"sync", format("the last sync of {} stopped: {}", root, cause), "run `gitmem sync`"});
    else if (queued)
      found.push_back({"sync",
                       format("a push of {} has waited since {}: {}", root, iso_date(queued->since),
                              queued->last_error),
                       "the daemon tries again, or run `gitmem sync`", remedy::none, true});
  }
  if (!condition.signs || repos.empty())
    return condition;
  // No branch gets this commit, so git will drop it.
  const auto trial = storage::run_git(repos.back(), where.env,
                                      {"commit-tree", "-S", "-m", "Trial", "HEAD^{tree}"});
  condition.can_sign = trial.has_value();
  if (!trial)
    found.push_back({"signing", format("commits cannot be signed: {}", trial.error().message),
                     "set git up so that `git commit -S` works"});
  return condition;
}

}  // namespace gitmem::report
