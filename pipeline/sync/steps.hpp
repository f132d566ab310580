#pragma once

#include "pipeline/sync/merge.hpp"
#include "pipeline/sync/sync.hpp"
#include "storage/state/sync_state.hpp"

/// What the files of this folder share. A step moves its run on, and returns what is to be written.
namespace gitmem::sync {

using writes = std::vector<changeset>;

/// A repo as a step finds it.
struct repo_view {
  storage::git_repo git;
  storage::git_objects objects;
  std::string head;
  storage::sync_state state;

  static result<repo_view> open(const run& current);
};

result<writes> merge_remote(run& current);
result<writes> record_push(run& current);
result<writes> inspect_outgoing(run& current);

/// A rewrite that changes no commit, and so only clears away reflogs and what no ref leads to.
filter_history drop_unreachable_objects();

/// Ends a run before its work is done.
void stop(run& current, sync_status status, std::string problem);

/// An entry of `sync_state::held`.
std::string held_entry(const std::string& path, const maybe_file& theirs, const maybe_file& ours);

struct checked_arrivals {
  std::vector<operation> local_writes;
  arrivals kept_out;
};

/// Turns `trees.theirs` into what may be merged: redacted, and without files that do not belong or
/// documents that try to steer an agent. A fact that does so stays in its file, since others may
/// want it, and is put out of use on this machine. Adds to `state.held`.
result<checked_arrivals> check_arrivals(versions<storage::file_tree>& trees,
                                        storage::blob_store& blobs, storage::sync_state& state,
                                        const run& current);

/// In the user repo: the memory remote of each project, for other machines to find.
inline constexpr auto project_directory = "meta/ledger/projects.jsonl";

/// The lines that the directory lacks for this machine's projects.
std::vector<operation> directory_news(const workspace& where);

struct listed_project {
  config::registration project;  ///< Under the slug that it has, or is to have, on this machine.
  std::string url;
};
/// The listed projects that have never had a remote here.
std::vector<listed_project> unlinked_projects(const workspace& where);

}  // namespace gitmem::sync
