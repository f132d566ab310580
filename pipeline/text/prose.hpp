#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "messages/base/text.hpp"

/// Cuts a message into sentences, and makes a sentence fit to be quoted.
namespace gitmem::text {

/// Words to quote, beside the form in which phrases are looked for.
class passage {
 public:
  passage() = default;
  explicit passage(std::string text);

  const std::string& text() const { return text_; }
  /// Of the same length, with code and quotations blanked out: their words are not the speaker's.
  const std::string& own_words() const { return own_words_; }
  bool empty() const { return text_.empty(); }
  /// In a script without spaces, two characters count as a word.
  std::size_t word_count() const;

  /// Those bytes, without the spaces and commas around them.
  passage part(std::size_t begin, std::size_t end = std::string::npos) const;

 private:
  std::string text_;
  std::string own_words_;
};

struct sentence {
  passage words;
  std::string heading;  ///< The title or lead-in of the list or section that it stands in.
  std::size_t paragraph = 0;
  std::size_t event = 0;
  bool listed = false;
};

/// The sentences of a message, without Markdown, code blocks, tables, quoted or pasted lines and
/// memory that gitmem injected.
std::vector<sentence> sentences_of(std::string_view message, std::size_t event = 0);

/// The contents of each pair of backticks.
strings code_spans(std::string_view text);

/// With a capital, unless it starts with a name, and a closing stop.
std::string as_sentence(std::string_view text);

/// With paths under `cwd` made relative, home folders as `~` and no line numbers after files.
std::string without_local_paths(std::string_view text, std::string_view cwd);

}  // namespace gitmem::text
