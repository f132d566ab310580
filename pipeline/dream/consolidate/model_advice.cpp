#include "pipeline/dream/consolidate/consolidator.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/trust.hpp"

// The consolidator's work on what a model has answered.
namespace gitmem::dream::consolidate {
namespace {

/// A fact's id starts with the time of the message that it came from, so what a person dismissed
/// is known in any words.
result<bool> was_forgotten_in_other_words(const fact& item, const repo_ref& repo) {
  for (const auto& seen : item.support) {
    GITMEM_TRY(const auto removals, storage::removals_from(seen.time, repo));
    if (contains(removals, removal_reason::forget, &storage::recorded_removal::reason))
      return true;
  }
  return false;
}

}  // namespace

result<void> consolidator::take(const gather::model_proposal& proposal) {
  auto item = proposal.item;
  facts::annotate(item);
  GITMEM_TRY(const bool was_forgotten, was_forgotten_in_other_words(item, where_.repo()));
  GITMEM_TRY(const auto known, facts_.with_id(item.id));
  GITMEM_TRY(const auto twin, facts::restated_by(item, facts_));
  if (was_forgotten || known || is_kept_out(item) ||
      (twin && !contains(proposal.replaces, twin->id)))
    return {};
  if (!is_active(item) || where_.settings.dream_review)
    return assert_fact(std::move(item));
  for (const auto& id : proposal.replaces) {
    GITMEM_TRY(const auto earlier, facts_.with_id(id));
    if (!earlier || !facts::is_dreamed(*earlier) || !earlier->superseded_by.empty())
      continue;
    auto after = *earlier;
    facts::supersede(item, after);
    facts_.revise(*earlier, std::move(after));
  }
  return add(std::move(item));
}

result<void> consolidator::follow(const gather::model_ruling& ruling) {
  GITMEM_TRY(const auto judged, facts_.with_id(ruling.id));
  GITMEM_TRY(const auto rival, facts_.with_id(ruling.rival));
  if (!judged || !is_active(*judged))
    return {};
  if (rival && is_active(*rival) &&
      (!facts::is_above_models(*rival) || facts::is_open_to_models(*rival))) {
    auto winner = *judged;
    auto loser = facts::judged_by(*rival, ruling.judge);
    facts::supersede(winner, loser);
    facts_.revise(*judged, std::move(winner));
    facts_.revise(*rival, std::move(loser));
  }
  if (!ruling.rival.empty() || !facts::is_open_to_models(*judged))
    return {};
  if (!ruling.stands && facts::is_dreamed_by_an_earlier_release(*judged)) {
    facts_.remove(*judged, removal_reason::prune);
    return {};
  }
  auto after = facts::judged_by(*judged, ruling.judge);
  if (!ruling.stands) {
    after.place.shelf = fact_shelf::drafts;
    after.tags.push_back(tag::for_reason("may_be_one_off"));
  }
  facts_.revise(*judged, std::move(after));
  return {};
}

}  // namespace gitmem::dream::consolidate
