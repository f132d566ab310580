#include "pipeline/recall/selection.hpp"

#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/sameness.hpp"

namespace gitmem::recall {
namespace {

/// Hardly any fact fits in less.
constexpr std::size_t least_useful_room = 60;

/// Asking again must not bring the next best instead, so what was said keeps its place. A trigger
/// is exact, and there the rest gets its turn.
bool keeps_its_place(reason why) {
  return why != reason::command && why != reason::error && why != reason::path;
}

}  // namespace

selection::selection(const cue& question, const workspace& place, text::indexes readers,
                     const session_log& told, std::size_t bytes, pricing price)
    : asked{question},
      where{place},
      stores{readers},
      told_{told},
      vetting_{question, place},
      price_{std::move(price)},
      budget_{bytes} {}

bool selection::is_full() const {
  return room() < least_useful_room;
}

void selection::pass_over(remark unsaid, omission why) {
  misses_.push_back({std::move(unsaid), why});
}

std::optional<omission> selection::overlap(const placed_fact& next, strings& rivals) const {
  for (const auto& other : placed_) {
    if (contains(rivals, other.id) || other.item.applies_to.env != next.item.applies_to.env ||
        facts::are_both_vouched_for(next.item, other.item))
      continue;
    if (facts::give_different_values(next.item, other.item) && next.specificity < other.specificity)
      return omission::overridden;
    if (facts::give_the_same_value(next.item, other.item) ||
        facts::restates(next.meaning, other.meaning))
      return omission::restated;
    if (facts::negates(next.meaning, other.meaning))
      rivals.push_back(other.id);
  }
  return std::nullopt;
}

/// A conflict is open while both sides are active and hold here.
std::vector<remark> selection::rivals_of(remark& next) {
  std::vector<remark> rivals;
  for (const auto& id : next.item ? next.item->conflicts_with : strings{})
    if (auto rival = active_fact(stores, id, reason::conflict);
        rival && !vetting_.objection(*rival)) {
      add_once(next.rivals, id);
      rival->rivals = {next.id};
      rivals.push_back(std::move(*rival));
    }
  return rivals;
}

/// An agent that is about to break a rule, or has, is told whatever it has read.
bool selection::is_instructed(const remark& next) {
  if ((!next.item && next.why != reason::background) || asked.client.empty() ||
      !next.rivals.empty() ||
      contains(std::array{reason::requested, reason::command, reason::error}, next.why))
    return false;
  if (!instructions_)
    instructions_.emplace(stores, asked.client);
  return instructions_->say(next.text, next.item ? next.item->kind : std::nullopt);
}

bool selection::offer(remark next) {
  if (!offered_.insert(next.id).second)
    return false;
  const auto refuse = [&](omission why) {
    pass_over(std::move(next), why);
    return false;
  };
  if (const auto objection = vetting_.objection(next))
    return refuse(*objection);
  auto rivals = rivals_of(next);
  if (is_instructed(next))
    return refuse(omission::instructed);
  std::optional<placed_fact> place;
  if (const auto& item = next.item) {
    place = {next.id, *item, specificity(*item), text::statement{facts::point_of(next.text)}};
    if (!next.project.empty())
      place->specificity = -1;  // This project and the user know better.
    if (const auto objection = overlap(*place, next.rivals);
        objection && next.why != reason::requested)
      return refuse(*objection);
    if (!next.project.empty() && !next.rivals.empty())
      return refuse(omission::overridden);
  }

  const bool is_new = next.why == reason::requested || told_.may_say(next, asked);
  const auto price = is_new || keeps_its_place(next.why) ? price_(next, chosen_) : 0;
  if (price > room())
    return refuse(is_new ? omission::over_budget : omission::said_before);
  spent_ += price;
  if (place)
    placed_.push_back(std::move(*place));
  if (is_new)
    chosen_.push_back(std::move(next));
  else
    pass_over(std::move(next), omission::said_before);
  for (auto& rival : rivals)
    offer(std::move(rival));
  return true;
}

void selection::offer_again(remark shorter) {
  offered_.erase(shorter.id);
  offer(std::move(shorter));
}

void selection::offer_all(std::vector<remark> remarks, std::size_t bytes) {
  const auto before = spent_;
  for (auto& next : remarks)
    if (!is_full() && spent_ - before < bytes)
      offer(std::move(next));
    else if (!offered_.contains(next.id))
      pass_over(std::move(next), omission::over_budget);
}

}  // namespace gitmem::recall
