#pragma once

#include "pipeline/text/vocabulary.hpp"

/// Cuts text into words as they were typed, or into the terms of the index's tokeniser.
namespace gitmem::text {

/// The terms of all its words, each once, sorted.
strings all_terms_in(std::string_view text);
/// The terms of the words that carry meaning, each once, in order.
strings terms_in(std::string_view text);
std::size_t count_shared(const strings& some, const strings& others);

/// Without the quotation marks, brackets and punctuation around it.
std::string_view bare(std::string_view word);
/// The bare words, without a possessive's ending. A path or a version is one word.
std::vector<std::string_view> bare_words(std::string_view text);

/// The words in lower case and in order, without idle ones. Signs stay, as in `-O2` and `C#`.
strings words_in_order(std::string_view text);
/// The term of a word that has only letters, and any other word as it is.
std::string stem_of(std::string_view word);

/// A word of prose, or all that stands between two backticks.
struct piece {
  std::string_view text;
  bool code = false;
  bool denied = false;  ///< It stands after a "never", "not" or the like.
};

/// Without the words that negate. Only the start of a long text is read.
std::vector<piece> pieces_of(std::string_view text);

/// Whether a word has characters of a script that sets no spaces, such as Chinese.
bool has_no_spaces(std::string_view word);

}  // namespace gitmem::text
