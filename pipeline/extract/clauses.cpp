#include <algorithm>

#include "messages/format.hpp"
#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/phrase.hpp"
#include "pipeline/extract/story.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase opener{"opener"};
constexpr phrase for_the_record{"for-the-record"};
constexpr phrase attribution{"attribution"};
constexpr phrase reminder{"reminder"};
constexpr phrase reminder_of_a_statement{"reminder-of-a-statement"};
constexpr phrase topic_shift{"topic-shift"};
constexpr phrase joint{"joint"};
constexpr phrase lead_break{"lead-break"};
constexpr phrase polite_prohibition{"polite-prohibition"};
constexpr phrase comma{"comma"};
constexpr phrase question{"question"};
constexpr phrase polite_request{"polite-request"};
constexpr phrase hypothetical{"hypothetical"};
constexpr phrase hearsay{"hearsay"};
constexpr phrase pasted_intro{"pasted-intro"};
constexpr phrase takes_back_clause{"takes-back-clause"};
constexpr phrase follows_on{"follows-on"};
constexpr phrase same_again{"same-again"};
constexpr phrase only_a_reason{"only-a-reason"};
constexpr phrase sarcasm{"sarcasm"};
constexpr phrase worth_keeping{"worth-keeping"};

constexpr std::size_t most_words_of_a_neighbour = 16;

std::vector<passage> cut_at(const phrase& boundary, const passage& whole) {
  std::vector<passage> pieces;
  const auto& words = whole.own_words();
  std::size_t start = 0;
  for (auto found = boundary.find(words, 1); found; found = boundary.find(words, found->end))
    pieces.push_back(whole.part(std::exchange(start, found->begin), found->begin));
  pieces.push_back(whole.part(start));
  return pieces;
}

passage after(const phrase& lead, const passage& words) {
  const auto found = lead.find(words.own_words());
  return found ? words.part(found->end) : words;
}

std::string without_reminder(const passage& words) {
  return (reminder_of_a_statement.in(words.own_words()) ? after(reminder, words) : words).text();
}

/// A part of a sentence that is about the moment, and can go without changing the rest.
bool is_in_passing(const passage& part) {
  const auto words = after(opener, part).own_words();
  return !worth_keeping.in(words) && (request.in(words) || temporary.in(words) ||
                                      chatter.in(words) || question.in(words) || words.empty());
}

/// "Don't push, I'm mid-rebase" is for the moment as a whole.
bool limits_the_rest(const passage& part) {
  const auto& words = part.own_words();
  return temporary.in(words) && !negation.in(words) && !request.in(words);
}

/// "Fix the login, we use argon2 here" without its first part.
passage without_preamble(const passage& words) {
  const auto& own = words.own_words();
  std::size_t start = 0;
  std::size_t previous = 0;
  for (auto next = lead_break.find(own); next; next = lead_break.find(own, next->end)) {
    const auto lead = after(joint, words.part(start, next->begin));
    const bool only_sets_up =
        leans_back.in(lead.own_words()) && values_in(lead.text()).empty() &&
        contains(own.substr(next->begin, next->end + 4 - next->begin), "but ");
    if (!(is_in_passing(lead) || only_sets_up) ||
        (limits_the_rest(lead) && !chatter.in(lead.own_words())))
      break;
    previous = std::exchange(start, next->begin);
  }
  const auto from = [&](std::size_t at) { return after(opener, after(joint, words.part(at))); };
  if (start == 0 || only_a_reason.in(from(start).own_words()) ||
      is_in_passing(cut_at(comma, from(start)).front()))
    return words;
  return from(leans_back.in(from(start).own_words()) ? previous : start);
}

/// "We use argon2 here, thanks" without its last part.
passage without_afterthoughts(passage words) {
  for (auto parts = cut_at(comma, words); parts.size() > 1; parts.pop_back()) {
    const auto last = after(opener, parts.back());
    if (!is_in_passing(last) || limits_the_rest(last) || request.in(last.own_words()))
      break;
    words = words.part(0, words.text().rfind(parts.back().text()));
  }
  return words;
}

/// Nothing for a question, unless it is a polite way to set a rule.
std::optional<passage> statement_of(const passage& piece) {
  const auto& words = piece.own_words();
  if (const auto polite = polite_request.find(words);
      polite && (lasting.in(words) || polite_prohibition.in(words)))
    return passage{format("{}{}{}", piece.text().substr(0, polite->begin),
                          words.substr(polite->end).starts_with("not ") ? "do " : "",
                          trim(piece.text().substr(polite->end), "?"))};
  if (contains(words, "?") || question.in(words) || hypothetical.in(words))
    return std::nullopt;
  return hearsay.in(words) && !worth_keeping.in(words) ? std::nullopt : std::optional{piece};
}

/// "From now on, can you …" is one thought, though a new one often starts at "can you".
std::vector<passage> thoughts_of(const passage& sentence) {
  const auto polite = polite_request.find(sentence.own_words());
  if (polite && lasting.in(sentence.own_words().substr(0, polite->begin)) &&
      after(opener, sentence.part(0, polite->begin)).word_count() < 5)
    return {sentence};
  return cut_at(topic_shift, sentence);
}

bool is_short(const passage& words) {
  return words.word_count() <= most_words_of_a_neighbour;
}

void link(clause& earlier, clause& later) {
  const auto& words = later.words.own_words();
  if (leans_back.in(words) && is_short(earlier.words))
    later.before = without_reminder(earlier.words);
  const bool stands_alone =
      prescribes.in(words) && !contains(words, "instead") &&
      !negation.in(earlier.words.own_words()) && !values_in(earlier.words.text()).empty() &&
      count_shared(terms_in(earlier.words.text()), terms_in(later.words.text())) == 0;
  if (follows_on.in(words) && !stands_alone && is_short(later.words) && !temporary.in(words) &&
      !chatter.in(words) && !terms_in(later.words.text()).empty())
    earlier.after = later.words.text();
}

class clause_reader {
 public:
  void read(const passage& piece, const sentence& whole) {
    const bool adjoins = std::exchange(paragraph_, 0) == whole.paragraph;
    if (takes_back_clause.in(piece.own_words()) && !clauses_.empty()) {
      clauses_.pop_back();
      return;
    }
    // "So is the export" says of its subject what the clause before said of another.
    const auto same = adjoins ? same_again.find(piece.own_words()) : std::nullopt;
    const auto words = statement_of(same ? piece.part(same->end)
                                         : after(opener, after(attribution, after(opener, piece))));
    if (!words || words->empty() || words->text().ends_with(':'))
      return;
    clause next{.words = without_afterthoughts(without_preamble(*words)),
                .heading = same ? clauses_.back().words.text() : whole.heading,
                .for_the_record = for_the_record.in(piece.own_words()),
                .listed = whole.listed || same.has_value()};
    if (adjoins)
      link(clauses_.back(), next);
    clauses_.push_back(std::move(next));
    paragraph_ = whole.paragraph;
  }

  std::vector<clause> take() { return std::move(clauses_); }

 private:
  std::vector<clause> clauses_;
  std::size_t paragraph_ = 0;  ///< Of the last clause, if nothing has come between.
};

}  // namespace

std::string clause::quotation() const {
  const auto point = without_reminder(words);
  strings parts;
  for (const auto* part : {&before, &point, &after})
    add_once(parts, as_sentence(*part));
  return join(parts, " ");
}

std::vector<clause> clauses_of(std::string_view message) {
  clause_reader reader;
  std::optional<std::size_t> pasted_after;
  for (const auto& said : sentences_of(message)) {
    if (pasted_after && said.paragraph > *pasted_after)
      break;
    if (pasted_intro.in(said.words.own_words()))
      pasted_after = said.paragraph;
    if (!sarcasm.in(said.words.own_words()))
      for (const auto& thought : thoughts_of(said.words))
        reader.read(same_again.in(thought.own_words()) ? thought : after(joint, thought), said);
  }
  return reader.take();
}

}  // namespace gitmem::extract
