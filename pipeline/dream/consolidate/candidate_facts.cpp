#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/dream/consolidate/consolidator.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/needs.hpp"
#include "pipeline/facts/precedence.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/text/prose.hpp"

// The consolidator's work on the facts that are made of sightings.
namespace gitmem::dream::consolidate {
namespace {

/// Of two candidates that have come to say the same, the one with more evidence is quoted.
bool is_outweighed(const fact& held, const fact& newcomer) {
  return facts::is_dreamed(held) && held.from.extracted_by.starts_with(facts::seen_prefix) &&
         is_active(newcomer) && newcomer.confidence > held.confidence;
}

}  // namespace

result<void> consolidator::take_candidate(std::string id, std::optional<fact> wanted,
                                          bool is_in_doubt) {
  id = id_to_use(wanted ? wanted->id : id);
  GITMEM_TRY(const auto known, facts_.with_id(id));
  if (wanted)
    wanted->id = id;
  if (known && !facts::is_dreamed(*known))
    return wanted ? merge(*known, *wanted) : result<void>{};
  if (known && known->superseded_by.empty())
    return update(*known, std::move(wanted), is_in_doubt);
  if (known)
    return bring_back(*known, std::move(wanted), is_in_doubt);
  if (!wanted || is_kept_out(*wanted))
    return {};
  GITMEM_TRY(const auto twin, facts::said_in_other_words(*wanted, facts_));
  if (twin && !is_outweighed(*twin, *wanted))
    return merge(*twin, *wanted);
  if (twin)
    facts_.remove(*twin, removal_reason::retract);
  if (wanted->kind == fact_kind::command)
    GITMEM_CHECK(retract_other_forms(wanted->subject, wanted->value));
  return assert_fact(std::move(*wanted));
}

result<void> consolidator::bring_back(const fact& replaced, std::optional<fact> wanted,
                                      bool is_in_doubt) {
  const auto next_id = derived_id({}, replaced.id);
  GITMEM_TRY(const auto next, facts_.with_id(next_id));
  GITMEM_TRY(const auto successor, facts_.with_id(replaced.superseded_by));
  if (wanted && successor && facts::rests_on_a_model(*successor) &&
      !facts::contradict(*wanted, *successor)) {
    // A model's wording of the request takes the new evidence.
    wanted->support = {wanted->support.back()};
    auto after = facts::with_support(*successor, *wanted);
    after.confidence = std::max(after.confidence, wanted->confidence);
    facts_.revise(*successor, std::move(after));
    return {};
  }
  const bool recurs = wanted && wanted->source == source_type::user_prompt && successor &&
                      facts::has_recurred_since(*wanted, *successor);
  if (!next && !recurs)
    return {};
  if (recurs) {
    std::erase_if(wanted->support,
                  [&](const evidence& seen) { return seen.time <= last_supported(*successor); });
    wanted->created = wanted->support.front().time;
  }
  if (wanted)
    wanted->id = next_id;
  return take_candidate(next_id, std::move(wanted), is_in_doubt);
}

std::string consolidator::id_to_use(std::string id) const {
  while (contains(std::array{removal_reason::prune, removal_reason::purge},
                  graveyards_.front().removal_of(id)))
    id = derived_id({}, id);
  return id;
}

bool consolidator::is_kept_out(const fact& item) const {
  const auto words = text::as_sentence(facts::point_of(item.text));
  return std::ranges::any_of(graveyards_, [&](const auto& graveyard) {
    return graveyard.holds(item) || graveyard.matches(words);
  });
}

result<void> consolidator::update(const fact& known, std::optional<fact> wanted, bool is_in_doubt) {
  if (!wanted || (is_draft(*wanted) && is_active(known))) {
    if (is_in_doubt) {
      facts_.remove(known, removal_reason::retract);
      GITMEM_CHECK(forget_links_to(known));
    }
    return {};
  }
  auto after = known;
  after.cues = std::move(wanted->cues);
  after.cues.needs = known.cues.needs;
  after.text = std::move(wanted->text);
  after.from = std::move(wanted->from);
  after.support = std::move(wanted->support);
  after.confidence = wanted->confidence;
  after.strength = wanted->strength;
  after.verified = wanted->verified;
  if (is_draft(known) && is_draft(*wanted) && facts::is_candidate(known) &&
      !facts::rests_on_a_model(known))
    after.tags = std::move(wanted->tags);
  if (is_draft(known) && !is_draft(*wanted) && !facts::rests_on_a_model(known))
    return promote(known, std::move(after));
  if (is_active(after) && after.text != known.text)
    facts::note_needs(after, where_);
  facts_.revise(known, std::move(after));
  return {};
}

result<void> consolidator::retract_other_forms(const std::string& subject,
                                               const std::string& form) {
  GITMEM_TRY(const auto forms, facts_.with_subject(subject));
  for (const auto& other : forms)
    if (other.value != form && facts::is_dreamed(other))
      facts_.remove(other, removal_reason::retract);
  return {};
}

}  // namespace gitmem::dream::consolidate
