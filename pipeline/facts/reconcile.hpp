#pragma once

#include <map>

#include "messages/model/fact.hpp"

/// Links the facts that meet when sync merges two machines, the same way on both.
namespace gitmem::facts {

/// By id.
using fact_map = std::map<std::string, fact, std::less<>>;

inline const fact* find_fact(const fact_map& facts, std::string_view id) {
  const auto found = facts.find(id);
  return found == facts.end() ? nullptr : &found->second;
}

struct merge_sides {
  const fact_map& base;
  const fact_map& ours;
  const fact_map& theirs;
};

/// Whether a person has confirmed the fact since `before`.
bool is_vouched_since(const fact* before, const fact& item);

/// For a fact that both sides have reworded: the other version under an id of its own, in conflict
/// with the leading one, or superseded if a person confirmed only that.
fact split_off(fact other, fact& leader);

/// Twins become one, rivals conflict, and a person's replacement of a fact beats a dream's.
void reconcile(const merge_sides& sides, fact_map& merged);

}  // namespace gitmem::facts
