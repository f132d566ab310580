#pragma once

#include <optional>
#include <vector>

#include "pipeline/dream/extract/extract.hpp"
#include "pipeline/episodes/story.hpp"

namespace gitmem::dream::extract {

/// Why a fact is only a draft.
enum class doubt { may_be_one_off, unproven, too_long, said_by_others };
constexpr auto names_of(doubt) {
  return names("may_be_one_off", "unproven", "too_long", "said_by_others");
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

/// A statement with what surrounds it.
struct utterance {
  const text::message_part& said;
  const episodes::turn& now;
  const episodes::story& told;

  const std::string& words() const { return said.words.own_words(); }
};

/// Makes a fact private if it describes a path that git ignores.
void place_by_its_paths(fact& item, const workspace& where);

/// The clauses that would be rules or facts if they recurred, of a statement that is none alone.
std::vector<sighting> possible_rules_in(const utterance& heard);

/// A mistake's text, for a command that has also worked as it was.
std::string as_intermittent(std::string_view advice);
/// For `findings::worked`.
std::set<std::string> what_worked_in(const episodes::story& told);

#define GITMEM_STATEMENT_EXTRACTOR(name) std::optional<lead> name(const utterance& heard);
#define GITMEM_STORY_EXTRACTOR(name) leads name(const episodes::story& told);
#define GITMEM_SIGHTING_EXTRACTOR(name) std::vector<sighting> name(const episodes::story& told);
#include "pipeline/dream/extract/extractors.inc"

}  // namespace gitmem::dream::extract
