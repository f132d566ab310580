#pragma once

#include <array>
#include <set>

#include "pipeline/dream/extract/extract.hpp"
#include "pipeline/facts/matching.hpp"
#include "storage/state/removals.hpp"

/// Applies each finding of a dream to the facts, by the rules of `facts/`.
namespace gitmem::dream::consolidate {

inline bool is_draft(const fact& item) {
  return item.place.shelf == fact_shelf::drafts;
}

/// Works one dream's findings into the stored facts.
class consolidator {
 public:
  consolidator(const workspace& where, storage::memory memory,
               std::array<storage::graveyard, 2> graveyards)
      : where_{where}, facts_{where, std::move(memory)}, graveyards_{std::move(graveyards)} {}

  void resume(const std::vector<facts::fact_edit>& under_review);
  result<void> write_back_hand_edits();
  result<void> take(const extract::findings& found);

  /// Its own machine reviews a session that came from a remote. Here it may add to the project's
  /// facts, but takes nothing away and speaks for no other project.
  result<void> take_arrived(const extract::findings& found);
  result<void> assert_fact(fact item, bool is_news = false);

  /// Brings the fact of a candidate in line with its sightings.
  result<void> take_candidate(std::string id, std::optional<fact> wanted, bool is_in_doubt);

  result<void> take(const gather::model_proposal& proposal);
  /// The facts may have moved on since the model saw them.
  result<void> follow(const gather::model_ruling& ruling);
  facts::fact_edits take_edits() && { return std::move(facts_).take_edits(); }

 private:
  /// For a fact that is known to be new.
  result<void> add(fact item, bool is_news = false);
  result<void> take(const extract::suggestion& suggested);
  /// A new value would not have been kept for its own sake, but the old one must not stand.
  result<void> replace_value(fact item);

  /// A request that was replaced and has recurred since is a new fact, and the old one stays
  /// history.
  result<void> bring_back(const fact& replaced, std::optional<fact> wanted, bool is_in_doubt);
  /// What went for want of use, or with a purged session, comes back under another id.
  std::string id_to_use(std::string id) const;
  bool is_kept_out(const fact& item) const;

  /// Old sightings make room for new ones, so only a candidate in doubt loses its fact.
  result<void> update(const fact& known, std::optional<fact> wanted, bool is_in_doubt);
  result<void> retract_other_forms(const std::string& subject, const std::string& form);

  /// What an earlier release dreamed has now cleared today's bar.
  result<void> take_over(const fact& old, const fact& fresh);

  result<void> merge(const fact& holder, const fact& restatement);
  result<void> promote(const fact& draft, fact after);

  /// Decides between a fact that is about to be active and those that give its subject another
  /// value.
  result<void> settle(fact& item, bool is_news = false);
  void decide(fact& item, const facts::outdated& rival);
  void keep_remainder(fact whole, const std::string& text);
  result<void> withdraw(const fact& words);

  /// Only a person can take back what a person confirmed, or anything under review.
  result<void> dispute(const fact& rule, fact words);
  result<void> complete(const fact& report);
  result<void> retract_unsupported(const std::string& session, std::size_t from_event);

  /// What a retracted fact replaced or contradicted stands again.
  result<void> forget_links_to(const fact& gone);

  const workspace& where_;
  facts::ledger facts_;
  std::array<storage::graveyard, 2> graveyards_;  ///< The project's and the user's.
  std::set<std::string> supported_;               ///< By the session at hand.
};

}  // namespace gitmem::dream::consolidate
