#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "messages/base/text.hpp"

/// What is known of words without any store: which say little, and which mean the same.
namespace gitmem::text {

// The groups of `config/data/text/unimportant-words.txt`. A word is as it was typed, and a term as
// the index has it.
bool is_stop_word(std::string_view word);
/// A stop word or a light one, such as `use`.
bool is_empty_word(std::string_view word);
bool is_link_word(std::string_view word);
bool is_filler(std::string_view term);
bool is_idle_word(std::string_view word);

/// Takes the word in lower case.
bool is_negation(std::string_view word);

/// Whether the term is an everyday word.
bool is_plain(std::string_view term);

/// Whether it is a word that turns up in any field, such as `header` or `report`.
bool is_common(std::string_view term);

/// Such as `echo` and `grep`, whose arguments are only text.
bool is_text_program(std::string_view program);
/// Such as `git`, whose name alone says little of a command.
bool is_busy_program(std::string_view program);

/// A term that can stand for a word, and how much of a match it is.
struct word_form {
  std::string term;
  double weight = 1;
};

/// The term that stands for all of a built-in group of synonyms; any other as it is.
std::string first_synonym_of(std::string_view term);

/// Irregular forms, and built-in and configured synonyms.
std::vector<word_form> other_forms(std::string_view term, const strings& configured_groups);

}  // namespace gitmem::text
