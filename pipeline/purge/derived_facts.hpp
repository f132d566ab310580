#pragma once

#include "messages/model/session.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/purge/traces.hpp"

/// Finds the facts that came of a session.
namespace gitmem::purge {

/// All that one session has led to among the facts.
struct derived_facts {
  traces gone;
  facts::fact_edits edits;
  /// Other sessions that said the same in their own words, and may teach it anew.
  strings to_dream_again;
};

/// Looks at the facts of the project and the user, and at every version in their histories.
/// `source` has no events if the session is no longer stored.
result<derived_facts> facts_derived_from(const session& source, const std::string& source_id,
                                         const workspace& where);

}  // namespace gitmem::purge
