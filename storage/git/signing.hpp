#pragma once

#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// Signatures are left to the user's `git`, which knows their GPG or SSH set-up.
namespace gitmem::storage::inline git {

struct commit_parts {
  std::string tree;
  strings parents;
  std::string message;
  std::string author;
  std::string email;
};

/// Makes a signed commit if the repo's settings ask for one, and returns its hash. It is empty if
/// they do not, or if signing failed and is not required: a missing key should lose no write.
result<std::string> sign_commit(const fs::path& root, const commit_parts& parts);

/// Refuses unless each commit has a good signature by a key that the user's git accepts.
result<void> verify_commits(const repo_ref& repo, const environment& env, const strings& commits);

}  // namespace gitmem::storage::inline git
