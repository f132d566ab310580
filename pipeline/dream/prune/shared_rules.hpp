#pragma once

#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/edits.hpp"

/// Promotes the rules that several projects have alike to the user's memory.
namespace gitmem::dream::prune {

/// For each rule among `saved` that another project has too, adds a draft for the user's memory to
/// the edits or, with `promote.auto` and no dissent, the rule itself.
result<void> promote_shared_rules(const std::vector<fact>& saved, facts::fact_edits& edits,
                                  const workspace& where);
/// The same for the rules that the edits add or reword.
result<void> promote_shared_rules(facts::fact_edits& edits, const workspace& where);

/// What the projects, and the user's memory, say to one fact. Sealed projects and private facts
/// count against a promotion, and never for one.
struct poll {
  fact item;
  std::string key = facts::statement_of(item).key();
  strings supporters{};
  bool disputed = false;
  bool is_users = false;
};

/// One index is open at a time. A project whose index cannot be read is left out.
result<void> take_polls(std::vector<poll>& polls, const workspace& where);

bool may_be_promoted(const fact& item);
/// Its id follows from its meaning, so that one which was turned down is not proposed again.
fact fact_for_the_user(const fact& item, const workspace& where);

}  // namespace gitmem::dream::prune
