#include "pipeline/recall/turns/ranking.hpp"

#include <array>
#include <map>

#include "pipeline/recall/turns/phrase_filter.hpp"
#include "pipeline/text/scoring.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::recall::inline turns {
namespace {

namespace schema = storage::schema;

/// A term in more turns than this is only looked for in the newest.
constexpr std::size_t most_rows_per_term = 100'000;

constexpr text::saturation repeats_in_turn{.k1 = 1.0, .b = 0.4};
constexpr text::saturation repeats_in_session{.k1 = 1.6, .b = 0.75};

/// What people said tells more of a session than what its agent and tools printed.
constexpr double agents_share_of_session = 0.2;

/// In the order of `event_role`.
using role_weights = std::array<double, 4>;
constexpr role_weights roles_as_turns{1.0, 0.8, 0.6, 0.5};
constexpr role_weights roles_in_sessions{1.0, agents_share_of_session, agents_share_of_session,
                                         agents_share_of_session};

/// An answer seldom repeats its question's words, so a turn lends them to the three before it and,
/// above all, to those after it.
constexpr std::array lent{0.1, 0.3, 0.3, 1.0, 0.8, 0.4, 0.1};
constexpr std::size_t reach = lent.size() / 2;
/// A word counts in full from its best source, and by this much from the others.
constexpr double further_sources = 0.2;

constexpr double session_in_turn = 0.22;
constexpr double for_named_speaker = 1.4;
constexpr double for_named_time = 3;
constexpr double for_telling_when = 1.3;
constexpr double for_a_question = 0.9;

// A turn's nearness is its cosine as a share of the best one, squared.
constexpr double for_nearness = 0.65;
constexpr double nearness_lent_to_next = 0.1;
constexpr double nearness_of_session_in_turn = 0.5;
/// Where nothing is near, the least far gains little.
constexpr double least_best_cosine = 0.35;
constexpr double cosine_in_session = 3.5;

struct turn_tally {
  double own = 0;  ///< 0 if only its neighbours match.
  double with_neighbours = 0;
  double answered = 0;
  double speaker = 1;
  double nearness = 0;
  double matching_cosine = 0;  ///< 0 unless it is a match by its meaning.
};

struct session_tally {
  const storage::turn_index* index = nullptr;
  const storage::indexed_session* session = nullptr;
  double as_a_whole = 0;
  double answered = 0;
  double cosine = 0;  ///< With `nearness`, of its nearest turn.
  double nearness = 0;
  bool matches_by_meaning = false;
  std::map<std::size_t, turn_tally> turns;  ///< By event.
};

/// One word's weighted occurrences in the turns of one session.
using word_counts = std::map<storage::row_id, double>;

double count_in_session(const word_counts& found) {
  double sum = 0;
  for (const auto& [row, count] : found)
    sum += count * roles_in_sessions.at(static_cast<std::size_t>(storage::address_of(row).role));
  return sum;
}

double weighted_length(const storage::indexed_session& session) {
  const auto users = static_cast<double>(session.user_terms);
  return users + (agents_share_of_session * (static_cast<double>(session.size.terms) - users));
}

/// Scores every session and turn from the posting lists alone.
class tally {
 public:
  tally(turn_indexes stores, const text::query& asked, near_turns near, const role_weights& roles)
      : stores_{stores}, roles_{roles} {
    double terms = 0;
    for (const auto& index : stores)
      for (const auto& session : index.sessions()) {
        turn_count_ += static_cast<double>(session.size.rows);
        terms += static_cast<double>(session.size.terms);
        average_session_ += weighted_length(session);
        sessions_[{&index, session.number}] = {&index, &session};
      }
    average_turn_ = std::max(terms, 1.0) / std::max(turn_count_, 1.0);
    average_session_ = std::max(average_session_, 1.0) / std::max(session_count(), 1.0);
    for (const auto& word : asked.words)
      add(word);
    for (const auto& turn : near)
      add(turn, std::max(near.front().cosine, least_best_cosine));
    // The first speaker that a query names is taken to be its subject.
    for (const auto& word : asked.words)
      if (mark_speaker(word))
        break;
  }

  std::vector<const session_tally*> matching(const session_filter& wanted) const {
    std::vector<const session_tally*> found;
    for (const auto& [key, each] : sessions_)
      if ((each.as_a_whole > 0 || each.matches_by_meaning) && wanted(*each.session))
        found.push_back(&each);
    return found;
  }
  double share_of_query(double answered) const {
    return answered > 0 ? answered / whole_query_ : 0;
  }

 private:
  using session_key = std::pair<const storage::turn_index*, std::int64_t>;

  double session_count() const { return static_cast<double>(sessions_.size()); }

  void add(const text::query_word& word) {
    std::map<session_key, word_counts> counts;
    double turns_with = 0;
    for (const auto& index : stores_)
      for (const auto& form : word.forms)
        for (const auto& [row, times] : index.postings(form.term, most_rows_per_term)) {
          auto& count = counts[{&index, storage::address_of(row).session}][row];
          turns_with += count == 0 ? form.weight : 0;
          count += form.weight * form.weight * times;
        }
    double sessions_with = 0;
    for (const auto& [key, found] : counts)
      sessions_with += std::min(1.0, count_in_session(found));
    const double among_turns = word.weight * text::rarity(std::max(turns_with, 1.0), turn_count_);
    const double among_sessions = word.weight * text::rarity(sessions_with, session_count());
    whole_query_ += among_turns;
    for (const auto& [key, found] : counts) {
      const auto known = sessions_.find(key);
      if (known == sessions_.end())
        continue;
      auto& each = known->second;
      each.as_a_whole +=
          among_sessions * repeats_in_session(count_in_session(found),
                                              weighted_length(*each.session) / average_session_);
      each.answered += among_turns;
      spread(found, among_turns, each);
    }
  }

  void add(const near_turn& near, double best_cosine) {
    const auto at = storage::address_of(near.row);
    const double nearness = std::pow(near.cosine / best_cosine, 2);
    auto& each = sessions_[{near.index, at.session}];
    each.cosine = std::max(each.cosine, near.cosine);
    each.nearness = std::max(each.nearness, nearness);
    each.matches_by_meaning = each.matches_by_meaning || near.is_match;
    each.turns[at.event].nearness += nearness;
    each.turns[at.event].matching_cosine = near.is_match ? near.cosine : 0;
    each.turns[at.event + 1].nearness += nearness_lent_to_next * nearness;
  }

  void spread(const word_counts& found, double weight, session_tally& into) const {
    struct loans {
      double best = 0;
      double sum = 0;
    };
    std::map<std::size_t, loans> received;
    for (const auto& [row, count] : found) {
      const auto at = storage::address_of(row);
      const double worth = weight * roles_.at(static_cast<std::size_t>(at.role)) *
                           repeats_in_turn(count, schema::length_of(row) / average_turn_);
      auto& turn = into.turns[at.event];
      turn.own += worth;
      turn.answered += weight;
      for (std::size_t n = 0; n < lent.size(); ++n)
        if (at.event + n >= reach && at.event + n - reach < into.session->read.events) {
          auto& [best, sum] = received[at.event + n - reach];
          best = std::max(best, lent.at(n) * worth);
          sum += lent.at(n) * worth;
        }
    }
    for (const auto& [event, got] : received)
      into.turns[event].with_neighbours += got.best + (further_sources * (got.sum - got.best));
  }

  bool mark_speaker(const text::query_word& word) {
    bool has_spoken = false;
    for (const auto& index : stores_)
      for (const auto& [row, times] :
           index.postings(storage::speaker_term(word.term()), most_rows_per_term)) {
        const auto at = storage::address_of(row);
        sessions_[{&index, at.session}].turns[at.event].speaker = for_named_speaker;
        has_spoken = true;
      }
    return has_spoken;
  }

  turn_indexes stores_;
  role_weights roles_;
  std::map<session_key, session_tally> sessions_;
  double turn_count_ = 0;
  double average_turn_ = 1;
  double average_session_ = 0;
  double whole_query_ = 0;
};

struct candidate {
  double score = 0;
  const session_tally* in = nullptr;
  std::size_t event = 0;
  double answered = 0;
};

void best_first(std::vector<candidate>& candidates) {
  std::ranges::stable_sort(candidates, std::greater{}, &candidate::score);
}

double peak_of(const session_tally& session) {
  double peak = 0;
  for (const auto& [event, turn] : session.turns)
    peak = std::max(peak, turn.with_neighbours * turn.speaker);
  return peak;
}

/// The best of all sessions, against which scores of the two kinds become comparable.
struct scale {
  double whole = std::numeric_limits<double>::min();
  double peak = whole;

  explicit scale(const std::vector<const session_tally*>& sessions) {
    for (const auto* each : sessions) {
      whole = std::max(whole, each->as_a_whole);
      peak = std::max(peak, peak_of(*each));
    }
  }
};

double time_factor(const text::query& asked, const session_tally& each) {
  return 1 + (asked.named_time
                  ? for_named_time * text::closeness(*asked.named_time, each.session->started)
                  : 0);
}

bool tells_a_time(std::string_view text) {
  constexpr auto time_terms =
      names("yesterday", "today", "tomorrow", "tonight", "ago", "last", "next", "week", "weekend",
            "month", "year", "recent", "sinc", "monday", "tuesday", "wednesday", "thursday",
            "friday", "saturday", "sunday");
  return std::ranges::any_of(storage::terms_of(text),
                             [&](const std::string& term) { return contains(time_terms, term); });
}

/// A turn of a few words seldom holds an answer.
double form_factor(storage::row_id row) {
  constexpr double full_length = 50;
  const double fullness = (std::min(schema::length_of(row), full_length) + 1) / full_length;
  return (storage::address_of(row).is_question ? for_a_question : 1) * std::pow(fullness, 0.1);
}

std::optional<ranked_turn> turn_of(const candidate& found, phrase_filter& phrases,
                                   const tally& counted) {
  const auto& [index, session] = std::tie(found.in->index, found.in->session);
  if (!phrases.allows(*index, *session, found.event))
    return std::nullopt;
  const auto row = index->turn_from(*session, found.event);
  if (!row || storage::address_of(*row).event != found.event)
    return std::nullopt;
  return ranked_turn{index, session, *row, found.score,
                     std::max(counted.share_of_query(found.answered),
                              found.in->turns.at(found.event).matching_cosine)};
}

/// Reads each session's file once.
void read_texts(std::vector<ranked_turn>& ranked) {
  std::map<const storage::indexed_session*, std::vector<ranked_turn*>> by_session;
  for (auto& each : ranked)
    if (each.said.text.empty())
      by_session[each.session].push_back(&each);
  for (const auto& [session, found] : by_session) {
    std::vector<std::size_t> events;
    for (const auto* each : found)
      events.push_back(storage::address_of(each->row).event);
    auto texts = found.front()->index->texts_of(*session, events);
    for (std::size_t n = 0; n < found.size(); ++n)
      found[n]->said = std::move(texts[events[n]]);
  }
}

}  // namespace

std::vector<ranked_turn> rank_turns(turn_indexes stores, const text::query& asked, near_turns near,
                                    std::size_t limit, const session_filter& wanted) {
  constexpr std::size_t extra_read = 60;
  const tally counted{stores, asked, near, roles_as_turns};
  const auto sessions = counted.matching(wanted);
  const scale best{sessions};
  // Who looks for one word or name wants the turns that have it.
  const bool takes_neighbours =
      asked.words.size() > 1 && !(asked.words.back().compound &&
                                  asked.words.back().typed.starts_with(asked.words.front().typed));
  std::vector<candidate> waiting;
  for (const auto* each : sessions) {
    const double for_its_time = time_factor(asked, *each);
    for (const auto& [event, turn] : each->turns)
      if ((takes_neighbours ? turn.with_neighbours : turn.own) > 0 || turn.matching_cosine > 0)
        waiting.push_back(
            {((turn.with_neighbours / best.peak) +
              (session_in_turn * each->as_a_whole / best.whole) +
              (for_nearness * (turn.nearness + (nearness_of_session_in_turn * each->nearness)))) *
                 turn.speaker * for_its_time,
             each, event, turn.answered});
  }
  best_first(waiting);

  phrase_filter phrases{stores, asked};
  std::vector<ranked_turn> ranked;
  for (const auto& next : waiting) {
    if (ranked.size() >= extra_read && ranked.size() - extra_read >= limit)
      break;
    if (auto found = turn_of(next, phrases, counted))
      ranked.push_back(std::move(*found));
  }
  if (asked.asks_when)
    read_texts(ranked);
  for (auto& each : ranked)
    each.score *= form_factor(each.row) * (tells_a_time(each.said.text) ? for_telling_when : 1);
  std::ranges::stable_sort(ranked, std::greater{}, &ranked_turn::score);
  keep_first(ranked, limit);
  read_texts(ranked);
  return ranked;
}

std::vector<ranked_turn> rank_sessions(turn_indexes stores, const text::query& asked,
                                       near_turns near, std::size_t limit,
                                       const session_filter& wanted) {
  // Lets a session of the named time rise on a weak match of words.
  constexpr double for_any_match = 0.4;
  const tally counted{stores, asked, near, roles_in_sessions};
  const auto sessions = counted.matching(wanted);
  const scale best{sessions};
  std::vector<candidate> waiting;
  waiting.reserve(sessions.size());
  for (const auto* each : sessions)
    waiting.push_back({((peak_of(*each) / best.peak) + (each->as_a_whole / best.whole) +
                        (cosine_in_session * each->cosine) + for_any_match) *
                           time_factor(asked, *each),
                       each});
  best_first(waiting);

  phrase_filter phrases{stores, asked};
  std::vector<ranked_turn> ranked;
  for (const auto& session : waiting) {
    if (ranked.size() == limit)
      break;
    std::vector<candidate> turns;
    for (const auto& [event, turn] : session.in->turns)
      if (turn.own > 0 || turn.matching_cosine > 0)
        turns.push_back({(turn.own / best.peak) + (for_nearness * turn.nearness), session.in, event,
                         session.in->answered});
    best_first(turns);
    for (const auto& next : turns)
      if (auto found = turn_of(next, phrases, counted)) {
        found->score = session.score;
        ranked.push_back(std::move(*found));
        break;
      }
  }
  read_texts(ranked);
  return ranked;
}

}  // namespace gitmem::recall::inline turns
