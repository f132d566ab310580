#pragma once

#include "messages/base/environment.hpp"
#include "storage/repo/journal.hpp"

/// Applies changesets to a memory repo, and commits them.
namespace gitmem::storage::inline repo {

/// Changesets for one repo that share a commit.
struct batch {
  repo_ref repo;
  std::vector<std::shared_ptr<const changeset>> changesets;
};

struct batch_outcome {
  std::vector<result<receipt>> receipts;  ///< One for each changeset; one's failure is its own.
  strings changed;                        ///< Relative to the repo.
};

/// The only way into a repo's files. Takes the repo's lock, creates the repo if it is new, finishes
/// a dead writer's journal, and then applies the batch.
result<batch_outcome> write_batch(const batch& work, const journal::observer& after_step = {});

}  // namespace gitmem::storage::inline repo
