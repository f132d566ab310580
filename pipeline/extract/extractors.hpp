#pragma once

#include <optional>
#include <vector>

#include "pipeline/extract/extract.hpp"
#include "pipeline/extract/story.hpp"

namespace gitmem::extract {

/// Why a candidate is only a draft.
enum class doubt { may_be_one_off, from_a_brief, skips_a_check, unproven, too_long };
constexpr auto names_of(doubt) {
  return names("may_be_one_off", "from_a_brief", "skips_a_check", "unproven", "too_long");
}

/// What an extractor found. Ids, provenance, topics and screening are added for all alike.
struct lead {
  fact_kind kind = fact_kind::rule;
  std::string text;
  std::size_t event = 0;
  source_type source = source_type::user_prompt;
  int strength = strength::stated;
  effect does = effect::asserts;
  std::optional<doubt> doubted;
  std::string subject;  ///< With `value`, derived from the text if empty.
  std::string value;
  triggers cues;
  std::optional<code_anchor> anchor;
};
using leads = std::vector<lead>;

/// A clause with what surrounds it.
struct utterance {
  const clause& said;
  const turn& now;
  const story& told;

  const std::string& words() const { return said.words.own_words(); }
};

/// For a lead from elsewhere, which becomes a fact by the same steps as the extractors' own.
candidate candidate_of(const lead& found, const story& told, const gather::gathered& dream);

// Of what a person said. The first of these to take a clause has it.
std::optional<lead> withdrawal_in(const utterance& heard);
std::optional<lead> task_in(const utterance& heard);
std::optional<lead> decision_in(const utterance& heard);
std::optional<lead> firm_rule_in(const utterance& heard);
std::optional<lead> environment_in(const utterance& heard);
std::optional<lead> implied_rule_in(const utterance& heard);

// Of what an agent did and wrote.
leads fixes_in(const story& told);
leads commands_in(const story& told);
leads code_facts_in(const story& told);
leads root_causes_in(const story& told);
leads deliberate_choices_in(const story& told);
leads places_in(const story& told);
leads open_work_in(const story& told);
leads finished_work_in(const story& told);

}  // namespace gitmem::extract
