#include "pipeline/text/query.hpp"

#include <algorithm>

#include "config/limits.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::text {
namespace {

constexpr std::size_t bytes_read_at_each_end = limits::query_bytes / 2;
constexpr double joined_weight = 0.9;
constexpr double compound_weight = 0.5;
constexpr double plain_weight = 0.8;

struct typed_token {
  std::string term;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool overlaps = false;
};

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

class word_collector {
 public:
  word_collector(std::string_view text, const strings& synonyms)
      : text_{text}, synonyms_{synonyms} {
    storage::visit_tokens(text, [&](const storage::token& each) {
      tokens_.push_back({std::string{each.term}, each.begin, each.end, each.overlaps});
    });
  }

  std::vector<query_word> collect(bool with_stop_words) {
    for (const auto& each : tokens_)
      if (each.overlaps ? is_compound(each) : with_stop_words || !is_stop_word(typed(each)))
        add(each);
    keep_most_telling();
    for (auto& word : words_)
      append_all(word.forms, other_forms(word.term(), synonyms_));
    for (std::size_t n = 0; n < tokens_.size(); ++n)
      add_joined_form(n);
    return std::move(words_);
  }

 private:
  std::string_view typed(const typed_token& each) const {
    return text_.substr(each.begin, each.end - each.begin);
  }

  /// The other overlaps are single ideographs, which their pairs say better.
  bool is_compound(const typed_token& each) const { return count_characters(typed(each)) > 2; }

  query_word* find(std::string_view term) {
    const auto found = std::ranges::find(words_, term, &query_word::term);
    return found == words_.end() ? nullptr : &*found;
  }

  void add(const typed_token& each) {
    if (find(each.term) != nullptr)
      return;
    const bool plain = is_plain(each.term);
    words_.push_back({std::string{typed(each)},
                      {{each.term}},
                      plain,
                      each.overlaps,
                      (each.overlaps ? compound_weight : 1) * (plain ? plain_weight : 1)});
  }

  void keep_most_telling() {
    if (words_.size() > limits::query_words)
      std::erase_if(words_, [](const query_word& word) { return word.plain; });
    if (words_.size() > limits::query_words)
      words_.erase(words_.begin() + (limits::query_words / 2),
                   words_.end() - (limits::query_words / 2));
  }

  /// `worktree` answers both words of `work tree` and of `work-tree`.
  void add_joined_form(std::size_t second) {
    if (second == 0 || tokens_[second].overlaps || tokens_[second - 1].overlaps)
      return;
    const auto& left = tokens_[second - 1];
    const auto& right = tokens_[second];
    auto* first = find(left.term);
    if (first == nullptr || right.begin > left.end + 1 || !is_ascii(left.term + right.term))
      return;
    auto* next = find(right.term);
    constexpr auto particles = names("in", "on", "up", "out", "off", "down", "over");
    if (next == nullptr && !contains(particles, right.term))
      return;
    std::string joined;
    storage::visit_tokens(lower(format("{}{}", typed(left), typed(right))),
                          [&](const storage::token& each) { joined = each.term; });
    for (auto* word : {first, next})
      if (word != nullptr && !contains(word->forms, joined, &word_form::term))
        word->forms.push_back({joined, joined_weight});
  }

  std::string_view text_;
  const strings& synonyms_;
  std::vector<typed_token> tokens_;
  std::vector<query_word> words_;
};

std::string ends_of(std::string_view text) {
  const auto head = head_bytes(text, bytes_read_at_each_end);
  const auto rest = text.substr(head.size());
  return format("{}{}{}", head, rest.size() > bytes_read_at_each_end ? "\n" : "",
                tail_bytes(rest, bytes_read_at_each_end));
}

/// A quote that is never closed is punctuation.
std::vector<strings> quoted_phrases(std::string_view typed) {
  const auto text = replace_all(replace_all(typed, "“", "\""), "”", "\"");
  std::vector<strings> phrases;
  for (auto opens = text.find('"'); opens != std::string::npos;) {
    const auto closes = text.find('"', opens + 1);
    if (closes == std::string::npos)
      break;
    if (auto terms = storage::terms_of(text.substr(opens, closes - opens)); !terms.empty())
      phrases.push_back(std::move(terms));
    opens = text.find('"', closes + 1);
  }
  return phrases;
}

}  // namespace

bool query::allows(std::string_view text) const {
  if (phrases.empty())
    return true;
  const auto terms = storage::terms_of(text);
  return std::ranges::all_of(
      phrases, [&](const strings& phrase) { return !std::ranges::search(terms, phrase).empty(); });
}

query parse_search(std::string_view text, const workspace& where) {
  const auto read = ends_of(text);
  auto asked = parse_prose(read, where);
  if (asked.words.empty())
    asked.words = word_collector{read, where.settings.synonyms}.collect(true);
  asked.phrases = quoted_phrases(read);
  asked.named_time = period_named_in(read, where.now);
  const auto start = lower(trim(read));
  asked.asks_when = start.starts_with("when ") || start.starts_with("how long ");
  return asked;
}

query parse_prose(std::string_view text, const workspace& where) {
  const auto read = ends_of(text);
  return {.words = word_collector{read, where.settings.synonyms}.collect(false)};
}

query parse_names(std::string_view text) {
  query asked;
  for (auto& term : storage::terms_of(text))
    if (!contains(asked.words, term, &query_word::term))
      asked.words.push_back({.forms = {{std::move(term)}}});
  return asked;
}

}  // namespace gitmem::text
