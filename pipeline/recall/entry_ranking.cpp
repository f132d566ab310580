#include "pipeline/recall/entry_ranking.hpp"

#include <map>
#include <unordered_map>

#include "storage/index/terms.hpp"

namespace gitmem::recall {
namespace {

using storage::row_id;

constexpr text::saturation repeats{.k1 = 1.2, .b = 0.6};
/// What a term among an entry's triggers counts, in occurrences. One in its lead counts one more.
constexpr double context_occurrences = 0.6;

/// The bonus for two neighbours of the query that stand this far apart, as a share of the lesser.
double nearness(std::size_t gap) {
  constexpr std::size_t farthest = 4;
  if (gap == 1)
    return 0.25;
  return gap <= farthest ? 0.15 : 0;
}

struct scored_row {
  row_id row = 0;
  double score = 0;
};
using scored_rows = std::vector<scored_row>;

/// Merges lists that are in falling order of rows.
template <class Combine>
scored_rows merged(const scored_rows& left, const scored_rows& right, Combine combine) {
  scored_rows both;
  both.reserve(left.size() + right.size());
  auto next = right.begin();
  for (auto each : left) {
    for (; next != right.end() && next->row > each.row; ++next)
      both.push_back(*next);
    if (next != right.end() && next->row == each.row)
      each.score = combine(each.score, (next++)->score);
    both.push_back(each);
  }
  both.insert(both.end(), next, right.end());
  return both;
}

/// Where a term stands in one entry.
struct sighting {
  std::vector<std::size_t> places;  ///< Counted in terms. None if it is only in the context.
  bool in_lead = false;             ///< In its title or first sentence.
};
using sightings = std::unordered_map<std::string_view, sighting>;

/// The form of a word that scores best in an entry.
struct word_seen {
  const text::word_form* form = nullptr;
  const sighting* at = nullptr;
  double weight = 0;
  double score = 0;
};

constexpr auto far_apart = std::numeric_limits<std::size_t>::max();

std::size_t end_of_lead(std::string_view text) {
  return std::min(text.find(". "), text.find('\n'));
}

/// A pair in the wrong order counts as one further apart.
std::size_t least_gap(const sighting& first, const sighting& second) {
  auto least = far_apart;
  for (auto a = first.places.begin(), b = second.places.begin();
       a != first.places.end() && b != second.places.end(); *a < *b ? ++a : ++b)
    if (*a != *b)
      least = std::min(least, *a < *b ? *b - *a : *a - *b + 1);
  return least;
}

class ranker {
 public:
  ranker(text::indexes stores, const text::query& asked, std::size_t rows_per_term)
      : stores_{stores}, asked_{asked} {
    for (const auto& word : asked.words)
      for (const auto& form : word.forms)
        terms_[form.term].postings.resize(stores.size());
    double length = 0;
    for (std::size_t store = 0; store < stores.size(); ++store) {
      const auto size = stores[store].entries_size();
      rows_ += static_cast<double>(size.rows);
      length += static_cast<double>(size.terms);
      if (size.rows > 0)
        read_postings(store, size.rows, rows_per_term);
    }
    average_length_ = std::max(length, 1.0) / std::max(rows_, 1.0);
  }

  struct candidate {
    double score = 0;
    std::size_t store = 0;
    row_id row = 0;

    auto operator<=>(const candidate&) const = default;
  };

  /// Every row that has a word, scored by BM25.
  std::vector<candidate> candidates() const {
    std::vector<candidate> found;
    for (std::size_t store = 0; store < stores_.size(); ++store) {
      scored_rows sum;
      for (const auto& word : asked_.words)
        sum = merged(sum, rows_with(word, store), std::plus{});
      for (const auto& [row, score] : sum)
        found.push_back({score, store, row});
    }
    return found;
  }

  /// Scores an entry from its text, which also shows where the words stand.
  void score(ranked_entry& entry) const {
    const auto seen = sightings_in(entry.item);
    const double length = relative_length(entry.row);
    word_seen previous;
    double answered = 0;
    double whole = 0;
    for (std::size_t n = 0; n < asked_.words.size(); ++n) {
      const auto& word = asked_.words[n];
      const auto here = best_form(word, seen, length);
      whole += weight_of(word, word.forms.front());
      if (here.form != nullptr) {
        const auto gap = previous.form != nullptr ? least_gap(*previous.at, *here.at) : far_apart;
        entry.score += here.score + (nearness(gap) * std::min(here.weight, previous.weight));
        answered += here.weight;
        entry.matches.push_back({n, here.form->term, here.form->weight,
                                 terms_.at(here.form->term).holders, !here.at->places.empty(),
                                 gap == 1});
      }
      if (!word.compound)
        previous = here;
    }
    entry.relevance = std::min(answered / whole, 1.0);
  }

 private:
  struct term_rows {
    std::vector<std::vector<storage::posting>> postings;  ///< For each store.
    double holders = 0;
  };

  void read_postings(std::size_t store, std::size_t rows, std::size_t limit) {
    for (auto& [term, known] : terms_) {
      auto& found = known.postings[store];
      found = stores_[store].postings(term, limit);
      auto holders = static_cast<double>(found.size());
      if (found.size() == limit) {
        // The older rows are taken to have the term as often as those that were read.
        const auto last = static_cast<double>(stores_[store].last_entry());
        holders = std::min(holders * last / (last - static_cast<double>(found.back().row) + 1),
                           static_cast<double>(rows));
      }
      known.holders += holders;
    }
  }

  double rarity_of(std::string_view term) const {
    return text::rarity(std::max(terms_.find(term)->second.holders, 1.0), rows_);
  }

  /// A rare synonym of a common word is worth no more than that word.
  double weight_of(const text::query_word& word, const text::word_form& form) const {
    return form.weight * std::min(rarity_of(form.term), rarity_of(word.term())) * word.weight;
  }

  double relative_length(row_id row) const {
    return storage::schema::length_of(row) / average_length_;
  }

  word_seen best_form(const text::query_word& word, const sightings& seen, double length) const {
    word_seen best;
    for (const auto& form : word.forms)
      if (const auto found = seen.find(form.term); found != seen.end()) {
        const auto& [places, in_lead] = found->second;
        const auto count = static_cast<double>(places.size() + (in_lead ? 1 : 0));
        const double weight = weight_of(word, form);
        const double worth = weight * repeats(places.empty() ? context_occurrences : count, length);
        if (worth > best.score)
          best = {&form, &found->second, weight, worth};
      }
    return best;
  }

  scored_rows rows_with(const text::query_word& word, std::size_t store) const {
    scored_rows best;
    for (const auto& form : word.forms) {
      const auto& postings = terms_.find(form.term)->second.postings[store];
      if (postings.empty())
        continue;
      const double weight = weight_of(word, form);
      scored_rows rows;
      rows.reserve(postings.size());
      for (const auto& [row, count] : postings)
        rows.push_back({row, weight * repeats(count, relative_length(row))});
      best = merged(best, rows, [](double a, double b) { return std::max(a, b); });
    }
    return best;
  }

  sightings sightings_in(const storage::entry& item) const {
    sightings seen;
    const auto text = storage::schema::own_text(item);
    const auto lead = end_of_lead(text);
    std::size_t place = 0;
    storage::visit_tokens(text, [&](const storage::token& each) {
      place += each.overlaps ? 0 : 1;
      if (const auto term = terms_.find(each.term); term != terms_.end()) {
        auto& found = seen[term->first];
        found.places.push_back(place);
        found.in_lead = found.in_lead || each.begin < lead;
      }
    });
    storage::visit_tokens(storage::schema::context_text(item), [&](const storage::token& each) {
      if (const auto term = terms_.find(each.term); term != terms_.end())
        seen.try_emplace(term->first);
    });
    return seen;
  }

  text::indexes stores_;
  const text::query& asked_;
  std::map<std::string_view, term_rows, std::less<>> terms_;
  double rows_ = 0;
  double average_length_ = 1;
};

/// Breaks near ties in favour of what is better founded, and of the time that the query names.
double prior(const storage::entry& item, const text::query& asked) {
  constexpr double per_strength = 0.02;
  constexpr double for_a_note = 0.85;
  constexpr double for_named_time = 0.3;
  const auto* held = std::get_if<fact>(&item);
  if (held == nullptr)
    return for_a_note;
  return (1 + (per_strength * (held->strength - strength::stated))) *
         (1 + (asked.named_time ? for_named_time * text::closeness(*asked.named_time, held->created)
                                : 0));
}

}  // namespace

std::vector<ranked_entry> rank_entries(text::indexes stores, const text::query& asked,
                                       const ranking_effort& effort, const entry_filter& wanted) {
  if (asked.words.empty())
    return {};
  const ranker scorer{stores, asked, effort.rows_per_term};
  auto waiting = scorer.candidates();
  std::ranges::make_heap(waiting);
  std::vector<ranked_entry> ranked;
  for (; !waiting.empty() && ranked.size() < effort.entries; waiting.pop_back()) {
    std::ranges::pop_heap(waiting);
    const auto& next = waiting.back();
    auto item = stores[next.store].entry_at(next.row);
    if (!item || (wanted && !wanted(*item)) ||
        (!asked.phrases.empty() && !asked.allows(storage::schema::own_text(*item))))
      continue;
    auto& entry =
        ranked.emplace_back(ranked_entry{{std::move(*item), &stores[next.store], next.row}});
    scorer.score(entry);
    entry.score *= prior(entry.item, asked);
  }
  std::ranges::stable_sort(ranked, std::greater{}, &ranked_entry::score);
  return ranked;
}

}  // namespace gitmem::recall
