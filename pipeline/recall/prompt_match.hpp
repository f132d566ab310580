#pragma once

#include "pipeline/recall/selection.hpp"

namespace gitmem::recall {

/// How sure a match of words has to be.
enum class strictness {
  asked_for,  ///< Someone called `inject`, and would rather have too much.
  unasked,    ///< A prompt, for which silence is the usual answer.
  error,      ///< Error messages share many words by chance.
};

/// What a prompt asks for, without its addresses, code and pasted lines.
std::string request_in(std::string_view prompt);

/// In a prompt most words are beside the point, so each is weighted by how much it tells.
text::query parse_cue(std::string_view text, const workspace& where);
/// The unit is a telling word that only one entry has.
double evidence_of(const std::vector<word_match>& matches, const text::query& asked);

/// Offers the facts, and the lines of notes, that bear on the text.
void offer_by_words(selection& block, std::string_view text, strictness level);

/// How many of the terms are among the others, apart from everyday words.
std::size_t count_shared_telling(const strings& terms, const strings& others);

}  // namespace gitmem::recall
