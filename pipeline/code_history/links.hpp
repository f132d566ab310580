#pragma once

#include "pipeline/code_history/history.hpp"
#include "storage/code_index/history_index.hpp"
#include "storage/index/reader.hpp"

/// Finds the facts that are about a commit, a file or a name in the code.
namespace gitmem::code_history {

/// What facts can be about: commits, the sessions that made them, files, and names in the code.
struct subject_matter {
  strings hashes;
  strings sessions;
  strings paths;
  strings entities;

  /// Adds the commit's hashes, old ones too, and the entities of its message.
  void add(const project_commit& commit, const storage::history_index& history);
};

/// The facts that bear on it: those that name a commit, then traps and decisions, then the rest.
std::vector<tied_fact> facts_about(const subject_matter& matter,
                                   std::span<const storage::index_reader> stores);

}  // namespace gitmem::code_history
