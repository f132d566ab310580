#pragma once

#include "messages/model/decision.hpp"
#include "messages/requests/edit.hpp"
#include "pipeline/facts/edits.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::edit {

/// Words as a fact may hold them: redacted, on one line, neither empty nor too long.
result<std::string> checked_text(std::string_view typed, const workspace& where);

/// Gives a fact other words under the same id. The old ones stay as a fact that it supersedes, with
/// their evidence, so that no dream learns them again.
result<void> reword(const fact& stored, std::string text, std::string_view author,
                    const storage::memory& memory, const workspace& where,
                    facts::fact_edits& edits);

/// The changesets of one fact's edits, with a report that starts with that fact.
struct single_edit {
  std::string id;
  std::string_view verb;  ///< For the commit.
  std::string detail;
};
result<decision<edit_report>> conclude_edit(const single_edit& what, const facts::fact_edits& edits,
                                            const workspace& where);

}  // namespace gitmem::edit
