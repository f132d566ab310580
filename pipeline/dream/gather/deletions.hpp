#pragma once

#include "messages/model/changeset.hpp"
#include "storage/git/git.hpp"
#include "storage/index/memory.hpp"

/// Finds the facts whose lines a person has deleted.
namespace gitmem::dream::gather {

/// The facts whose lines a person has deleted from these files since the last commit.
result<strings> deleted_by_hand(const repo_ref& repo, const storage::git_repo& git,
                                const strings& changed_paths, const storage::memory& memory);

/// To delete a fact's line is to forget it: no session may teach it again.
add_tombstone bury_deleted(const std::string& id, timestamp now);

/// Cancels every earlier removal of the fact.
append_line record_restoration(const fact& item, const workspace& where);

/// Puts on record that deleted lines are in a file again, so that no merge takes them out.
result<std::vector<operation>> lines_put_back(repo_kind kind, const storage::memory& memory,
                                              const workspace& where);

}  // namespace gitmem::dream::gather
