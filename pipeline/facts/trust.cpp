#include "pipeline/facts/trust.hpp"

namespace gitmem::facts {
namespace {

constexpr double fragile_penalty = 0.25;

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

}  // namespace gitmem::facts
