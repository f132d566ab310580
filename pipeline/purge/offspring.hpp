#pragma once

#include "messages/session.hpp"
#include "pipeline/edits.hpp"
#include "pipeline/purge/traces.hpp"

namespace gitmem::purge {

/// All that one session has led to among the facts.
struct offspring {
  traces gone;
  fact_edits edits;
  /// Other sessions that said the same in their own words, and may teach it anew.
  strings to_dream_again;
};

/// Looks at the facts of the project and the user, and at every version in their histories.
/// `source` has no events if the session is no longer stored.
result<offspring> offspring_of(const session& source, const std::string& source_id,
                               const workspace& where);

}  // namespace gitmem::purge
