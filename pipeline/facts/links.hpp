#pragma once

#include <map>
#include <set>

#include "pipeline/facts/edits.hpp"
#include "pipeline/facts/precedence.hpp"
#include "storage/index/memory.hpp"

/// Changes the links between facts: `conflicts_with`, `supersedes` and `superseded_by`.
namespace gitmem::facts {

/// Marks each as in conflict with the other.
void open_conflict(fact& one, fact& other);
bool are_marked_in_conflict(const fact& one, const fact& other);
/// Ends their conflict, until either is reworded.
void let_both_hold(fact& one, fact& other);

/// Records on both that the winner replaces the loser, and ends their conflict.
void supersede(fact& winner, fact& loser);
/// Records it on the loser alone, for a winner that never knew it or is in another repo.
void give_way(fact& loser, const fact& winner);
/// Links the two as the verdict says. A holder that wins stays as it is.
void settle(fact& newcomer, fact& holder, verdict outcome);

/// Notes on a draft or a quarantined fact which fact it would replace if it were approved.
void wait_to_replace(fact& waiting, const std::string& id);
/// Makes it an active fact, which has replaced nothing yet.
void activate(fact& waiting);

/// A fact that was saved on purpose replaces nothing by itself. Opens its conflicts with the
/// newest `most` facts on its subject in its own place.
result<void> open_conflicts_of(fact& saved, std::size_t most, const storage::memory& memory,
                               fact_edits& edits);

/// Gives the stored fact new words under the same id, and adds `former`, a copy with the old words,
/// as what it supersedes. The old words' conflicts end, and the new ones may open others.
result<void> replace_wording(const fact& stored, fact reworded, fact former,
                             const storage::memory& memory, fact_edits& edits);

/// The ids of removed facts, each with that of its successor, if it had one.
using removed_facts = std::map<std::string, std::string, std::less<>>;

/// The first in a chain of successors that has not been removed. Empty if there is none.
std::string successor_that_stays(std::string id, const removed_facts& removed);
/// What a removed fact replaced stands again, unless something has replaced that one in turn.
void skip_removed_successors(fact& item, const removed_facts& removed);
/// Drops every mention of these facts, except as its successor.
void drop_mentions(fact& item, const std::set<std::string, std::less<>>& ids);
/// Takes back the links to one fact that `item` has gained since it was `before`.
void revert_links_to(const std::string& id, fact& item, const fact& before);

}  // namespace gitmem::facts
