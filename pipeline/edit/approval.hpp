#pragma once

#include "pipeline/facts/edits.hpp"
#include "storage/index/memory.hpp"

/// Lists the drafts, and makes facts of those that a person approves.
namespace gitmem::edit {

/// Makes a draft or a quarantined fact an active one, on a person's word. It joins a fact that says
/// the same, and replaces those that it contradicts, unless a person confirmed them.
result<void> approve(const fact& waiting, facts::fact_edits& edits, const storage::memory& memory,
                     const workspace& where);

/// The drafts that wait for a person. Candidates wait only for more evidence.
result<std::vector<fact>> waiting_drafts(const storage::memory& memory);
/// Those, and then the few best candidates.
result<std::vector<fact>> listed_drafts(const storage::memory& memory);

}  // namespace gitmem::edit
