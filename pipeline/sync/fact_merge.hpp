#pragma once

#include <map>
#include <set>

#include "pipeline/facts/reconcile.hpp"
#include "pipeline/sync/versions.hpp"

/// Merges two machines' facts by id.
namespace gitmem::sync {

using facts::fact_map;
using facts::find_fact;

/// The committed records of what was removed.
struct removal_records {
  std::string ledger_before;  ///< As the base has it.
  std::string ledger;         ///< Merged.
  std::string tombstones;     ///< Merged.
};

struct merged_facts {
  fact_map facts;
  /// Without the lines of those removals by a dream that a person's word has overruled.
  std::string ledger;
};

/// Merges by id. The result is the same whichever side is ours.
merged_facts merge_facts(const versions<fact_map>& sides, const removal_records& records);

}  // namespace gitmem::sync
