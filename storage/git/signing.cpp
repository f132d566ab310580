#include "storage/git/signing.hpp"

#include "storage/git/remote.hpp"
#include "storage/state/repo_state.hpp"

namespace gitmem::storage::inline git {

result<std::string> sign_commit(const fs::path& root, const commit_parts& parts) {
  const auto settings = settings_of_repo(root);
  if (!settings.sign_commits && !settings.require_signed_commits)
    return std::string{};
  strings arguments{"-c",          "user.name=" + parts.author,
                    "-c",          "user.email=" + parts.email,
                    "commit-tree", "-S",
                    parts.tree};
  for (const auto& parent : parts.parents)
    arguments.insert(arguments.end(), {"-p", parent});
  const auto made = run_git({root}, config::current_environment(), arguments, parts.message);
  if (!made && settings.require_signed_commits)
    return fail(errc::refused,
                "nothing was written, since git.require_signed_commits is set and the commit "
                "cannot be signed ({}); see that `git commit -S` works",
                made.error().message);
  return std::string{trim(made.value_or(""))};
}

result<void> verify_commits(const repo_ref& repo, const environment& env, const strings& commits) {
  for (const auto& commit : commits)
    if (!run_git(repo, env, {"verify-commit", commit}))
      return fail(errc::refused,
                  "nothing was merged, since git.require_signed_commits is set and commit {:.12} "
                  "has no signature that your git accepts; look at it with `git -C {} show "
                  "--show-signature {:.12}`",
                  commit, repo.root.string(), commit);
  return {};
}

}  // namespace gitmem::storage::inline git
