#include "pipeline/facts/trust.hpp"

#include <algorithm>
#include <cmath>

#include "config/json.hpp"

namespace gitmem::facts {
namespace {

constexpr double fragile_penalty = 0.25;
constexpr auto judge_key = "judged_by";

bool names_a_judge(const foreign_keys::value_type& entry) {
  return entry.first == judge_key;
}

bool is_independent(const evidence& one, const evidence& other) {
  return one.session != other.session &&
         (one.tool != other.tool || std::abs(days_between(one.time, other.time)) >= 1);
}

bool is_corroborated(const std::vector<evidence>& support) {
  return std::ranges::any_of(
      support, [&](const evidence& item) { return is_independent(support.front(), item); });
}

double source_score(source_type source) {
  switch (source) {
    case source_type::ground_truth_code:
      return 1.5;
    case source_type::tool_output:
    case source_type::external_doc:
      return 0.5;
    case source_type::user_prompt:
      return 0.3;
    case source_type::llm_inference:
    case source_type::dream_consolidation:
      break;
  }
  return 0;
}

}  // namespace

double verification_score(const fact& item) {
  return 0.5 * static_cast<int>(item.verified);
}

double trust(const fact& item, const config::settings& weights) {
  const auto corroborations = item.corroborating_tools.size() + item.corroborating_facts.size();
  return (weights.trust_strength * item.strength) +
         (weights.trust_corroboration * static_cast<double>(corroborations)) +
         (weights.trust_verification * verification_score(item)) +
         (weights.trust_source_type * source_score(item.source)) -
         (item.status == consolidation::fragile ? fragile_penalty : 0);
}

bool is_first_hand(const fact& item) {
  return item.source == source_type::user_prompt || item.source == source_type::tool_output ||
         item.source == source_type::ground_truth_code;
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

fact judged_by(fact item, const std::string& model) {
  std::erase_if(item.foreign, names_a_judge);
  item.foreign.emplace_back(judge_key, json{model}.dump());
  return item;
}

bool rests_on_a_model(const fact& item) {
  return (item.from.extracted_by.starts_with(model_prefix) ||
          std::ranges::any_of(item.foreign, names_a_judge)) &&
         item.verified != verification::human_confirmed && !is_confirmed(item);
}

bool is_above_models(const fact& item) {
  return is_confirmed(item) || item.anchor || item.verified == verification::human_confirmed ||
         item.source == source_type::user_prompt || item.source == source_type::ground_truth_code;
}

}  // namespace gitmem::facts
