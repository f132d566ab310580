#pragma once

#include <utility>

#include "messages/model/fact.hpp"
#include "pipeline/text/statement.hpp"

/// Decides when two facts conflict, for dreams, `remember`, `merge`, sync and recall.
namespace gitmem::facts {

/// Followed by the id of a fact that reads like its opposite, though a person says that both are
/// true.
inline constexpr std::string_view holds_beside_tag = "beside:";

/// Whether both cannot be true. Their conditions must overlap, and tasks contradict nothing. Facts
/// on one subject contradict if their values differ. Others do if they are one sentence but for a
/// number or a "not", or are opposite rules.
bool contradict(const fact& one, const fact& other);

/// Whether they contradict, are both in force, and speak of the same project, file, tool or
/// machine.
bool are_in_conflict(const fact& one, const fact& other);

/// The pairs in conflict, the earlier in the list first. So that the search stays linear, it
/// compares only facts that share a subject or a sentence.
std::vector<std::pair<const fact*, const fact*>> find_conflicts(const std::vector<fact>& facts);

/// A wider net than `contradict`, for where a doubt is enough to ask a person.
bool may_contradict(const fact& one, const fact& other);
/// Words by which to search for a rule's opposite, such as `yarn` for `pnpm`.
strings rival_words(const fact& rule);

// The parts of `contradict` that are cheap enough for a hook.

bool are_both_vouched_for(const fact& one, const fact& other);
/// Whether there is a place where both hold.
bool overlap(const conditions& one, const conditions& other);
bool give_different_values(const fact& one, const fact& other);
/// Whether one is the other, negated.
bool negates(const text::statement& one, const text::statement& other);

}  // namespace gitmem::facts
