#pragma once

#include <optional>

#include "config/workspace.hpp"
#include "pipeline/text/periods.hpp"
#include "pipeline/text/vocabulary.hpp"

/// Turns a search, a prompt or a command into the words that ranking needs.
namespace gitmem::text {

struct query_word {
  std::string typed;
  std::vector<word_form> forms;  ///< The word's own term first.
  bool plain = false;            ///< An everyday word.
  bool compound = false;         ///< An identifier as a whole; its parts are words too.
  double weight = 1;             ///< What it counts for in a score, apart from its rarity.

  const std::string& term() const { return forms.front().term; }
};

/// Plain words, as ranking needs them. Nothing in them is syntax except double quotes.
struct query {
  std::vector<query_word> words;  ///< Distinct, in the order in which they were typed.
  std::vector<strings> phrases;   ///< The terms of each, which a result must have in a row.
  std::optional<period> named_time;
  bool asks_when = false;

  /// Whether the text has every phrase.
  bool allows(std::string_view text) const;
};

/// For a search: quotes ask for a phrase, and stop words count if there are no others.
query parse_search(std::string_view text, const workspace& where);
/// For a prompt or an error of any length: only its ends are read, and quotes mean nothing.
query parse_prose(std::string_view text, const workspace& where);
/// For the names in a command, which stand only for themselves.
query parse_names(std::string_view text);

}  // namespace gitmem::text
