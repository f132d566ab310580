#pragma once

#include <map>
#include <set>

#include "messages/model/fact.hpp"
#include "pipeline/sync/versions.hpp"

namespace gitmem::sync {

/// By id.
using fact_map = std::map<std::string, fact, std::less<>>;

inline const fact* find_fact(const fact_map& facts, std::string_view id) {
  const auto found = facts.find(id);
  return found == facts.end() ? nullptr : &found->second;
}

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

/// Whether a person has confirmed the fact since `before`.
bool is_vouched_since(const fact* before, const fact& item);
void open_conflict(fact& one, fact& other);

/// Relates the facts that meet for the first time in a merge: twins become one, rivals conflict,
/// and a person's replacement of a fact beats a dream's.
void relate_newcomers(const versions<fact_map>& sides, fact_map& merged);

}  // namespace gitmem::sync
