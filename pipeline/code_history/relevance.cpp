#include "pipeline/code_history/relevance.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "pipeline/text/scoring.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::code_history {
namespace {

// What a word counts for, by where it stands. Repeats take it towards 1.
constexpr double in_title = 0.8;
constexpr double in_names = 0.6;
constexpr double in_body = 0.42;
constexpr double usual_body_terms = 80;
constexpr double usual_names = 16;
/// A word that nothing has says little about which answer is best.
constexpr double unknown_word = 0.25;
/// The shares of the score that go to words standing together, and to a title without other words.
constexpr double for_nearness = 0.2;
constexpr double for_focus = 0.08;
constexpr std::size_t passage_terms = 12;

/// Where the question's words stand in one text.
struct word_places {
  struct sighting {
    std::size_t place = 0;
    std::size_t word = 0;
    double share = 1;
  };
  std::vector<sighting> sightings;
  std::size_t length = 0;
};

/// The most weight that any passage holds beyond its weightiest word.
double best_passage(const word_places& text, const std::vector<double>& weights) {
  double best = 0;
  std::vector<double> held(weights.size());
  for (auto start = text.sightings.begin(); start != text.sightings.end(); ++start) {
    std::ranges::fill(held, 0);
    for (auto at = start; at != text.sightings.end() && at->place < start->place + passage_terms;
         ++at)
      held[at->word] = std::max(held[at->word], weights[at->word] * at->share);
    best = std::max(best, std::reduce(held.begin(), held.end()));
  }
  return best;
}

void drop_time_words(text::query& words) {
  static const RE2 of_time{
      R"((?i)\d{1,2}(?:st|nd|rd|th)?|\d{4}(?:-\d\d){0,2}|today|yesterday|last|past|ago|since|(?:day|week|month|year)s?|jan(?:uary)?|feb(?:ruary)?|march|april|may|june|july|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?)"};
  if (words.named_time)
    std::erase_if(words.words,
                  [](const auto& word) { return RE2::FullMatch(word.typed, of_time); });
}

void add_doers(text::query_word& word) {
  constexpr double doer_weight = 0.9;
  const auto stem = word.term();
  if (stem.size() <= 2 || stem.back() < 'a')
    return;
  for (const auto* ending : {"er", "or", "r"})
    for (auto& term : storage::terms_of(stem + ending))
      if ((stem.back() == 'e') == (*ending == 'r') &&
          !contains(word.forms, term, &text::word_form::term))
        word.forms.push_back({std::move(term), doer_weight});
}

/// `SQLite` is the words `sq`, `lite` and `sqlite`, which together must weigh no more than one.
void share_among_parts(text::query& words) {
  for (auto& whole : words.words) {
    if (!whole.compound)
      continue;
    const auto parts = storage::terms_of(whole.typed);
    for (auto& word : words.words)
      if (contains(parts, word.term()))
        word.weight /= static_cast<double>(parts.size());
  }
}

}  // namespace

text::query words_of(const read_question& question, const workspace& where) {
  auto words = text::parse_search(question.subject, where);
  drop_time_words(words);
  if (question.after != intent::none &&
      std::ranges::all_of(words.words, text::is_stop_word, &text::query_word::typed))
    words.words.clear();
  share_among_parts(words);
  std::ranges::for_each(words.words, add_doers);
  return words;
}

read_question read_intent(std::string_view text) {
  static const auto rules = [] {
    std::deque<std::pair<intent, RE2>> read;
    for (const auto line : config::embedded_lines("history/questions.txt"))
      read.emplace_back(from_name<intent>(line.substr(0, line.find(' '))).value(),
                        format("(?i){}", line.substr(line.find(' ') + 1)));
    return read;
  }();
  read_question question{.subject = std::string{text}};
  for (const auto& [after, pattern] : rules) {
    std::array<re2::StringPiece, 6> groups;
    if (!pattern.Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(),
                       pattern.NumberOfCapturingGroups() + 1))
      continue;
    question.after = after;
    for (const auto group : std::span{groups}.subspan(1))
      if (!group.empty())
        question.subject.replace(static_cast<std::size_t>(group.data() - text.data()), group.size(),
                                 group.size(), ' ');
    break;
  }
  return question;
}

relevance_scale::relevance_scale(const text::query& asked, std::size_t total,
                                 const std::function<std::size_t(const std::string&)>& holders) {
  const auto rarity_of = [&](std::size_t count) {
    // A store of a few texts would make every word look common.
    constexpr std::size_t smallest_store = 30;
    return text::rarity(static_cast<double>(std::max<std::size_t>(count, 1)),
                        static_cast<double>(total + smallest_store));
  };
  for (const auto& word : asked.words) {
    const auto own = holders(word.term());
    std::size_t any = 0;
    for (const auto& form : word.forms) {
      const auto count = holders(form.term);
      any += count;
      // A synonym that is everywhere is a poor stand-in for a rare word.
      const double commonness = own > 0 ? std::min(rarity_of(count) / rarity_of(own), 1.0) : 1;
      forms_.emplace(form.term, form_weight{weights_.size(), form.weight * commonness});
    }
    weights_.push_back(word.weight * rarity_of(own > 0 ? own : any) * (any > 0 ? 1 : unknown_word));
  }
  const double sum = std::reduce(weights_.begin(), weights_.end());
  for (auto& weight : weights_)
    weight /= sum;
}

double relevance_scale::share_named_by(std::string_view name) const {
  double share = 0;
  for (const auto& term : storage::terms_of(name)) {
    const auto form = forms_.lower_bound(term);
    if (form == forms_.end() || form->first != term)
      return 0;
    share += weights_[form->second.word] * form->second.share;
  }
  return std::min(share, 1.0);
}

double relevance_scale::operator()(const storage::searchable& texts) const {
  const auto places_in = [&](std::string_view text) {
    word_places found;
    storage::visit_tokens(text, [&](const storage::token& each) {
      found.length += each.overlaps ? 0 : 1;
      for (auto [form, end] = forms_.equal_range(each.term); form != end; ++form)
        found.sightings.push_back({found.length, form->second.word, form->second.share});
    });
    return found;
  };
  // Each sighting closes a part of what is still missing, and counts less than the one before.
  std::vector<double> missing(weights_.size(), 1);
  std::vector<double> best_form(weights_.size());
  double together = 0;
  const auto take = [&](const word_places& text, double worth, double usual_length) {
    const double dilution =
        std::pow(std::max(static_cast<double>(text.length) / usual_length, 1.0), 0.25);
    std::vector<double> repeats(weights_.size());
    for (const auto& [place, word, share] : text.sightings) {
      missing[word] *= 1 - (worth * share / dilution / ++repeats[word]);
      best_form[word] = std::max(best_form[word], share);
    }
    together = std::max(together, best_passage(text, weights_) * std::sqrt(worth / in_title));
  };
  const auto title = places_in(texts.title);
  take(title, in_title, usual_body_terms);
  take(places_in(texts.names), in_names, usual_names);
  take(places_in(texts.body), in_body, usual_body_terms);

  double answered = 0;
  for (std::size_t word = 0; word < weights_.size(); ++word)
    answered += weights_[word] * std::min(1 - missing[word], best_form[word]);
  const double focus = std::min(
      static_cast<double>(title.sightings.size()) / static_cast<double>(title.length + 1), 1.0);
  return ((1 - for_nearness - for_focus + (for_focus * focus)) * answered) +
         (for_nearness * together);
}

}  // namespace gitmem::code_history
