#pragma once

#include "config/settings.hpp"
#include "messages/model/fact.hpp"

/// How far a fact can be believed, by its source and its evidence.
namespace gitmem::facts {

/// A fact line keeps its first evidence and the latest few.
inline constexpr std::size_t most_evidence = 5;

/// How `provenance::extracted_by` starts for what a model found.
inline constexpr std::string_view model_prefix = "model:";

/// Its strength, raised by corroboration, review and a good source.
double trust(const fact& item, const config::settings& weights);

/// 0 for a fact that only its author vouches for, up to 1.5 for one that a person confirmed.
double verification_score(const fact& item);

/// Whether it comes from a person, a tool's output or the code.
bool is_first_hand(const fact& item);

/// The holder with the evidence of a restatement. Evidence is independent, and strengthens, if it
/// comes from another tool or a day later. An agent's own words may be an echo, and count nothing.
fact with_support(fact holder, const fact& restatement);

/// The fact without the evidence of one session, and without the strength that this gave it.
fact without_support(fact holder, std::string_view session);

/// The fact with a record of the model that ruled on it.
fact judged_by(fact item, const std::string& model);
/// Whether a model found it or let it out of the drafts, and nobody has vouched for it since.
bool rests_on_a_model(const fact& item);
/// Whether it is the word of code or of a person, which no model may overrule.
bool is_above_models(const fact& item);

}  // namespace gitmem::facts
