#include "pipeline/text/clauses.hpp"

#include <re2/re2.h>

#include "pipeline/text/phrase.hpp"

namespace gitmem::text {
namespace {

constexpr phrase topic_shift{"topic-shift"};
constexpr phrase each_time{"each-time"};
constexpr phrase question{"question"};
constexpr phrase pasted_intro{"pasted-intro"};
constexpr phrase takes_back_clause{"takes-back-clause"};

/// Between commas, fewer words are an item of a list or an aside.
constexpr std::size_t fewest_words_of_a_clause = 3;
constexpr std::size_t fewest_words_of_an_order = 2;

passage without_opener(const passage& words) {
  return words.part(opener.find(words.own_words()).value_or(span{}).end);
}

/// "From now on, can you …" is one thought, though a new one often starts at "can you".
std::vector<passage> thoughts_of(const passage& sentence) {
  std::vector<passage> thoughts;
  const auto& words = sentence.own_words();
  std::size_t start = 0;
  for (auto shift = topic_shift.find(words, 1); shift; shift = topic_shift.find(words, shift->end))
    if (const auto before = without_opener(sentence.part(start, shift->begin));
        !before.empty() && !lasting.is(before.own_words()) && !each_time.in(before.own_words()))
      thoughts.push_back(sentence.part(std::exchange(start, shift->begin), shift->begin));
  thoughts.push_back(sentence.part(start));
  return thoughts;
}

struct joint {
  span place;
  bool is_comma = false;
};

std::vector<joint> joints_in(const std::string& words) {
  static const RE2 pattern{
      R"((?i)((?:([,;] |\.\.+ ?| [-–—] |[，、；])| )(?:(?:and|but|then|&) )+|([,;] |\.\.+ ?| [-–—] |[，、；])))"};
  std::vector<joint> joints;
  re2::StringPiece rest{words};
  for (re2::StringPiece whole, before_word, alone;
       RE2::FindAndConsume(&rest, pattern, &whole, &before_word, &alone);) {
    const auto begin = static_cast<std::size_t>(whole.data() - words.data());
    joints.push_back({{begin, begin + whole.size()}, !before_word.empty() || !alone.empty()});
  }
  return joints;
}

}  // namespace

message_part message_part::of(passage typed) {
  auto words = without_opener(typed);
  const auto& own = words.own_words();
  const bool asks = contains(own, "?") || own.ends_with("？") || question.in(own);
  // "From now on, could you …" is a polite way to set a rule.
  const auto polite =
      lasting.in(own) || each_time.in(own) ? polite_request.find(own) : std::nullopt;
  if (!polite)
    return {.typed = std::move(typed), .words = std::move(words), .asks = asks};
  const passage plain{words.text().substr(0, polite->begin) +
                      std::string{trim(words.part(polite->end).text(), "?")}};
  return {.typed = plain, .words = plain};
}

std::vector<message_part> parts_typed_in(std::string_view message) {
  std::vector<message_part> all;
  std::optional<std::size_t> pasted_after;
  for (const auto& sentence : sentences_of(message)) {
    if (pasted_after && sentence.paragraph > *pasted_after)
      break;
    if (pasted_intro.in(sentence.words.own_words()))
      pasted_after = sentence.paragraph;
    for (auto& thought : thoughts_of(sentence.words)) {
      if (takes_back_clause.in(thought.own_words()) && !all.empty()) {
        all.pop_back();
      } else if (auto said = message_part::of(std::move(thought));
                 !said.words.empty() && !said.words.text().ends_with(':')) {
        said.heading = sentence.heading;
        said.paragraph = sentence.paragraph;
        said.listed = sentence.listed;
        all.push_back(std::move(said));
      }
    }
  }
  return all;
}

std::vector<passage> clauses_of(const passage& words) {
  const auto joints = joints_in(words.own_words());
  std::vector<passage> clauses;
  std::size_t start = 0;
  for (std::size_t n = 0; n < joints.size(); ++n) {
    const auto& [place, is_comma] = joints[n];
    const auto before = without_opener(words.part(start, place.begin));
    const auto next = words.part(
        place.end, n + 1 < joints.size() ? joints[n + 1].place.begin : std::string::npos);
    const bool orders = order.find(next.own_words()).value_or(span{1}).begin == 0 &&
                        next.word_count() >= fewest_words_of_an_order;
    const bool stands_apart = is_comma && before.word_count() >= fewest_words_of_a_clause &&
                              next.word_count() >= fewest_words_of_a_clause;
    const auto& own = before.own_words();
    const bool is_open = std::ranges::count(own, '(') > std::ranges::count(own, ')');
    if ((orders || stands_apart) && !is_open && !lasting.is(own)) {
      clauses.push_back(before);
      start = place.end;
    }
  }
  clauses.push_back(without_opener(words.part(start)));
  std::erase_if(clauses, [](const passage& clause) { return clause.empty(); });
  return clauses;
}

}  // namespace gitmem::text
