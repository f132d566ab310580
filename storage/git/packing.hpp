#pragma once

#include "config/workspace.hpp"
#include "storage/os/files.hpp"

/// Packs a memory repo's objects, with the `git` program, which reuses what is compressed already.
namespace gitmem::storage::inline git {

/// Estimated from a few of their folders.
bool has_many_loose_objects(const repo_ref& repo);

/// Does nothing without git, or while another process packs. Moves no ref.
result<void> pack_repo(const repo_ref& repo, const environment& env);

/// Keeps others from packing, which could copy an object that is about to go.
result<descriptor> lock_packing(const repo_ref& repo);

/// Of these files below `objects`, only what a ref leads to stays. Packs that were written before
/// `since` are left as they are. The caller holds the packing lock.
result<void> drop_unreachable(const repo_ref& repo, const strings& files, timestamp since);

}  // namespace gitmem::storage::inline git
