#include "pipeline/text/vocabulary.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "config/embedded.hpp"
#include "messages/base/names.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::text {
namespace {

constexpr double irregular_weight = 0.9;
constexpr double configured_weight = 0.9;
constexpr double synonym_weight = 0.6;
constexpr double related_weight = 0.5;

// The lists are searched as they lie. A hook asks about a dozen words, and would spend longer on
// building a table than on all the rest.

std::string_view word_list(std::string_view path) {
  auto text = config::embedded(path);
  while (text.starts_with('#'))
    text.remove_prefix(text.find('\n') + 1);
  return text;
}

/// A group ends at a blank line.
std::string_view unimportant_words(std::string_view heading) {
  auto text = config::embedded("text/unimportant-words.txt");
  text.remove_prefix(text.find(heading) + heading.size());
  return text.substr(0, text.find("\n\n"));
}

/// The words of a list that start like this.
std::vector<std::string_view> words_starting(std::string_view list, std::string_view start) {
  std::vector<std::string_view> words;
  for (std::size_t from = 0; from < list.size();) {
    const auto rest = list.substr(from);
    const auto* found = ::memmem(rest.data(), rest.size(), start.data(), start.size());
    if (found == nullptr)
      break;
    const auto at = static_cast<std::size_t>(static_cast<const char*>(found) - list.data());
    from = at + 1;
    if (at == 0 || list[at - 1] == ' ' || list[at - 1] == '\n')
      words.push_back(list.substr(at, list.find_first_of(" \n", at) - at));
  }
  return words;
}

bool is_listed(std::string_view list, std::string_view word) {
  return !word.empty() && contains(words_starting(list, word), word);
}

/// The one term of a word or, for one that has parts, that of its whole.
std::string term_of(std::string_view word) {
  std::string term;
  storage::visit_tokens(word, [&](const storage::token& each) { term = each.term; });
  return term;
}

/// Stemming may change a word's last letter, as in `copi` and `make`, but none before it.
std::vector<std::string_view> words_with_stem(std::string_view list, std::string_view term) {
  auto words = words_starting(list, term.substr(0, term.size() - (term.size() > 2 ? 1 : 0)));
  std::erase_if(words, [&](std::string_view word) { return term_of(word) != term; });
  return words;
}

std::string_view line_around(std::string_view list, std::string_view word) {
  const auto at = static_cast<std::size_t>(word.data() - list.data());
  const auto begin = list.rfind('\n', at) + 1;
  return list.substr(begin, list.find('\n', at) - begin);
}

}  // namespace

bool is_stop_word(std::string_view word) {
  // Asked of every word of every fact in a block, so this list is worth sorting.
  static const auto list = [] {
    auto words = split(unimportant_words("[stop]\n"));
    std::ranges::sort(words);
    return words;
  }();
  constexpr std::size_t longest = 12;
  if (word.empty() || word.size() > longest)
    return false;
  auto typed = lower(word);
  if (contains(typed, "'") || contains(typed, "’"))
    typed = replace_all(replace_all(replace_all(typed, "’", "'"), "'s", ""), "'", "");
  return std::ranges::binary_search(list, std::string_view{typed});
}

bool is_empty_word(std::string_view word) {
  static const auto list = unimportant_words("[light]\n");
  return is_stop_word(word) || is_listed(list, lower(word));
}

bool is_link_word(std::string_view word) {
  static const auto list = unimportant_words("[link]\n");
  return is_listed(list, lower(word));
}

bool is_filler(std::string_view term) {
  static const auto list = unimportant_words("[filler]\n");
  return is_listed(list, term);
}

bool is_idle_word(std::string_view word) {
  static const auto list = unimportant_words("[idle]\n");
  return is_listed(list, lower(word));
}

bool is_negation(std::string_view word) {
  return contains(names("never", "not", "no", "don't", "don’t", "dont", "doesn't", "isn't", "can't",
                        "cannot", "mustn't", "shouldn't", "won't", "avoid", "than"),
                  word);
}

bool is_text_program(std::string_view program) {
  return is_listed(word_list("recall/text-programs.txt"), program);
}

bool is_busy_program(std::string_view program) {
  return is_listed(word_list("recall/busy-programs.txt"), program);
}

bool is_plain(std::string_view term) {
  static const auto list = word_list("recall/plain-words.txt");
  constexpr std::size_t longest_plain_number = 2;
  return term.size() == 1 ||
         (term.size() <= longest_plain_number && trim(term, "0123456789").empty()) ||
         !words_with_stem(list, term).empty();
}

bool is_common(std::string_view term) {
  static const auto list = word_list("recall/common-words.txt");
  return !words_with_stem(list, term).empty();
}

std::string first_synonym_of(std::string_view term) {
  static const auto firsts = [] {
    std::map<std::string, std::string, std::less<>> by_term;
    for (const auto line : config::embedded_lines("recall/synonyms.txt")) {
      const auto equals = split(line.substr(0, line.find('>')));
      for (const auto word : equals)
        by_term.emplace(term_of(word), term_of(equals.front()));
    }
    return by_term;
  }();
  const auto found = firsts.find(term);
  return found == firsts.end() ? std::string{term} : found->second;
}

std::vector<word_form> other_forms(std::string_view term, const strings& configured_groups) {
  static const auto irregular = word_list("recall/word-forms.txt");
  static const auto synonyms = word_list("recall/synonyms.txt");
  std::vector<word_form> forms;
  const auto add = [&](const std::vector<std::string_view>& words, double weight) {
    for (const auto word : words)
      if (auto other = term_of(word);
          !other.empty() && other != term && !contains(forms, other, &word_form::term))
        forms.push_back({std::move(other), weight});
  };
  for (const auto& group : configured_groups)
    if (const auto words = split(group, ", "); contains(words, term, term_of))
      add(words, configured_weight);
  for (const auto word : words_with_stem(irregular, term))
    add(split(line_around(irregular, word)), irregular_weight);
  for (const auto word : words_with_stem(synonyms, term)) {
    const auto line = line_around(synonyms, word);
    const auto equals = line.substr(0, line.find('>'));
    if (word.data() >= equals.data() + equals.size())
      continue;
    add(split(equals), synonym_weight);
    add(split(line.substr(equals.size()), "> "), related_weight);
  }
  return forms;
}

}  // namespace gitmem::text
