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

#define GITMEM_CLAUSE_EXTRACTOR(name) std::optional<lead> name(const utterance& heard);
#define GITMEM_STORY_EXTRACTOR(name) leads name(const story& told);
#include "pipeline/extract/extractors.inc"

}  // namespace gitmem::extract
