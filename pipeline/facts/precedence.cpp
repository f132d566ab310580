#include "pipeline/facts/precedence.hpp"

#include <algorithm>

#include "pipeline/dream/gather/advice.hpp"
#include "pipeline/facts/anchors.hpp"
#include "pipeline/facts/trust.hpp"

namespace gitmem::facts {
namespace {

bool is_first_hand(const fact& item) {
  return item.source == source_type::user_prompt || item.source == source_type::tool_output ||
         item.source == source_type::ground_truth_code;
}

bool code_agrees(const fact& item, const workspace& where) {
  if (!item.anchor)
    return false;
  const auto state = check_anchor(*item.anchor, where.project.checkout);
  return state == anchor_state::fresh || state == anchor_state::moved;
}

/// Stores are shared through git, and the machine is all that tells one person from another.
bool come_from_two_people(const fact& newcomer, const fact& holder, const workspace& where) {
  return newcomer.source == source_type::user_prompt && holder.source == source_type::user_prompt &&
         holder.revised && !holder.revised->machine.empty() &&
         holder.revised->machine != where.machine;
}

bool is_independent(const evidence& one, const evidence& other) {
  return one.session != other.session &&
         (one.tool != other.tool || std::abs(days_between(one.time, other.time)) >= 1);
}

/// A fact that is dated in the future was learned under a wrong clock, before today's.
bool came_later(const fact& newcomer, const fact& holder, timestamp now) {
  const auto lies_ahead = [&](const fact& item) {
    return days_between(now, last_supported(item)) > 1;
  };
  return last_supported(newcomer) >= last_supported(holder) ||
         (lies_ahead(holder) && !lies_ahead(newcomer));
}

bool is_corroborated(const std::vector<evidence>& support) {
  return std::ranges::any_of(
      support, [&](const evidence& item) { return is_independent(support.front(), item); });
}

}  // namespace

bool overlap(const conditions& one, const conditions& other) {
  return std::ranges::all_of(
      std::array{&conditions::env, &conditions::os, &conditions::machine, &conditions::branch},
      [&](auto field) {
        return one.*field == "*" || other.*field == "*" || one.*field == other.*field;
      });
}

verdict judge(const fact& newcomer, const fact& holder, const workspace& where) {
  const bool is_later = came_later(newcomer, holder, where.now);
  if (is_confirmed(holder) ||
      (dream::gather::rests_on_a_model(newcomer) && dream::gather::is_above_models(holder)))
    return is_later && is_first_hand(newcomer) ? verdict::open : verdict::holder_wins;
  if (dream::gather::rests_on_a_model(holder) && !is_first_hand(holder) &&
      dream::gather::is_above_models(newcomer))
    return verdict::newcomer_wins;
  const bool newcomer_agrees = code_agrees(newcomer, where);
  if (code_agrees(holder, where) && !newcomer_agrees)
    return is_later && newcomer.source == source_type::user_prompt ? verdict::open
                                                                   : verdict::holder_wins;
  if (newcomer_agrees && holder.source != source_type::user_prompt)
    return verdict::newcomer_wins;
  if (is_first_hand(newcomer) && is_later)
    return come_from_two_people(newcomer, holder, where) ? verdict::open : verdict::newcomer_wins;
  if (is_first_hand(holder) && (!is_later || holder.anchor))
    return verdict::holder_wins;
  const auto lead = trust(newcomer, where.settings) - trust(holder, where.settings);
  constexpr double same_trust = 0.3;  // A fact that has merely settled is trusted a little more.
  return (std::abs(lead) < same_trust ? is_later : lead > 0) ? verdict::newcomer_wins
                                                             : verdict::holder_wins;
}

fact with_support(fact holder, const fact& restatement) {
  if (!is_first_hand(restatement) || restatement.support.empty())
    return holder;
  const auto& fresh = restatement.support.front();
  if (std::ranges::count(holder.support, fresh.session, &evidence::session) > 0)
    return holder;
  const auto first = holder.support.empty()
                         ? evidence{holder.from.session, 0, holder.created, holder.from.tool}
                         : holder.support.front();
  holder.support.insert(std::ranges::upper_bound(holder.support, fresh.time, {}, &evidence::time),
                        fresh);
  if (holder.support.size() > most_evidence)
    holder.support.erase(holder.support.begin() + 1);
  if (!is_independent(first, fresh))
    return holder;
  if (fresh.tool != holder.from.tool)
    add_once(holder.corroborating_tools, fresh.tool);
  holder.strength = std::max(
      {holder.strength, restatement.strength, std::min(holder.strength + 1, strength::supported)});
  holder.verified = std::max(holder.verified, verification::corroborated);
  holder.status = consolidation::stable;
  return holder;
}

fact without_support(fact holder, std::string_view session) {
  std::erase_if(holder.support, [&](const evidence& item) { return item.session == session; });
  std::erase_if(holder.corroborating_tools, [&](const std::string& tool) {
    return std::ranges::count(holder.support, tool, &evidence::tool) == 0;
  });
  if (holder.verified == verification::corroborated && !holder.anchor &&
      !is_corroborated(holder.support)) {
    holder.verified = verification::self_reported;
    holder.strength = std::min(holder.strength, strength::stated);
  }
  return holder;
}

}  // namespace gitmem::facts
