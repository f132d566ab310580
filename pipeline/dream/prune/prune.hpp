#pragma once

#include "pipeline/dream/gather/gather.hpp"
#include "pipeline/facts/edits.hpp"
#include "storage/state/usage.hpp"

/// The dream's step that drops what has decayed, and promotes what has proved itself.
namespace gitmem::dream::prune {

/// How much a fact is worth keeping: its strength, raised by recency, use and review.
double retention(const fact& item, const storage::fact_use& use, const workspace& where);

enum class fate { stays, settles, abandoned, dropped };

/// What time has done to a fact. It never depends on whether the paths that the fact names exist.
fate fate_of(const fact& item, const storage::fact_use& use, const workspace& where);

/// The edits, with the removal of what has decayed and the abandoning of idle tasks, and without
/// what a person has deleted or undone.
result<facts::fact_edits> prune(facts::fact_edits edits, const gather::gathered& dream);

}  // namespace gitmem::dream::prune
