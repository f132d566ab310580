#pragma once

#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/proposals/outbox.hpp"
#include "storage/git/git.hpp"

/// Puts changes into the outbox.
namespace gitmem::proposals {

/// Adds the operation that puts a delta into the outbox, and returns its branch: an open one if
/// its kind is rolling, and none if there is nothing to propose. Refuses to propose what is
/// proposed already, and to let an agent propose what was rejected.
result<std::string> post(const delta& changes, const addressing& to, repo_kind repo,
                         const workspace& where, std::vector<operation>& operations);

/// For what people have typed into files.
result<delta> redacted(delta changes, const workspace& where);

snapshot work_tree_of(const repo_ref& repo);
/// Adds the operations that make these files of `current` what they are in `wanted`.
void put_back(const strings& paths, const snapshot& wanted, const snapshot& current,
              std::vector<operation>& operations);

}  // namespace gitmem::proposals
