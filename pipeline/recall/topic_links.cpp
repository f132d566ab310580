#include "pipeline/recall/topic_links.hpp"

#include "storage/index/terms.hpp"

namespace gitmem::recall {
namespace {

/// What a topic's facts gain, as a share of the score of whatever names it.
struct topic_gain {
  double introduction;
  double other;
};
constexpr topic_gain named_by_query{.introduction = 0.5, .other = 0.3};
constexpr topic_gain named_by_hit{.introduction = 0.7, .other = 0.3};

constexpr std::size_t hits_followed = 5;
/// A larger topic is a heading over many things, and to name it says little.
constexpr std::size_t most_facts_of_a_subject = 40;

struct subject_topic {
  const storage::index_reader* index = nullptr;
  std::string topic;
  strings terms;  ///< Of its name, without a qualifier in brackets or after a comma.

  bool is_named_in(const strings& text) const { return !std::ranges::search(text, terms).empty(); }
  bool holds(const ranked_entry& entry) const {
    const auto* held = std::get_if<fact>(&entry.item);
    return held != nullptr && entry.index == index && held->place.topic == topic;
  }
};

strings terms_in(const storage::entry& item) {
  return storage::terms_of(storage::schema::own_text(item));
}

std::vector<subject_topic> subject_topics(text::indexes stores) {
  std::vector<subject_topic> topics;
  for (const auto& index : stores)
    for (const auto& file : index.totals())
      if (const auto& topic = file.place.topic;
          file.active > 0 && file.active <= most_facts_of_a_subject && topic != fact_place{}.topic)
        topics.push_back(
            {&index, topic, storage::terms_of(topic.substr(0, topic.find_first_of("(,")))});
  return topics;
}

/// A topic's first fact, if that has a word of the topic's name.
std::optional<ranked_entry> introduction_of(const subject_topic& subject) {
  auto rows = subject.index->rows_with(storage::schema::key_type::topic, subject.topic);
  std::ranges::sort(rows);
  for (const auto row : rows)
    if (auto item = subject.index->entry_at(row)) {
      if (const auto text = terms_in(*item);
          std::ranges::find_first_of(text, subject.terms) == text.end())
        break;
      return ranked_entry{{std::move(*item), subject.index, row}};
    }
  return std::nullopt;
}

/// No fact passes `ceiling` by this.
void raise_topic(std::vector<ranked_entry>& ranked, const subject_topic& subject, topic_gain gain,
                 double source, double ceiling, const entry_filter& wanted) {
  const auto introduction = introduction_of(subject);
  const auto introduces = [&](const ranked_entry& entry) {
    return introduction && entry.index == introduction->index && entry.row == introduction->row;
  };
  if (introduction && wanted(introduction->item) && std::ranges::none_of(ranked, introduces))
    ranked.push_back(*introduction);
  for (auto& entry : ranked)
    if (subject.holds(entry)) {
      const auto share = introduces(entry) ? gain.introduction : gain.other;
      entry.score = std::max(entry.score, std::min(entry.score + (share * source), ceiling));
    }
}

}  // namespace

void follow_topics(std::vector<ranked_entry>& ranked, std::string_view query_text,
                   text::indexes stores, const entry_filter& wanted) {
  if (ranked.empty())
    return;
  const auto best_direct = ranked.front().score;
  const auto asked = storage::terms_of(query_text);
  std::vector<subject_topic> unnamed;
  for (auto& subject : subject_topics(stores)) {
    if (subject.is_named_in(asked))
      raise_topic(ranked, subject, named_by_query, best_direct,
                  std::numeric_limits<double>::infinity(), wanted);
    else
      unnamed.push_back(std::move(subject));
  }
  std::ranges::stable_sort(ranked, std::greater{}, &ranked_entry::score);

  const auto followed = static_cast<std::ptrdiff_t>(std::min(ranked.size(), hits_followed));
  const std::vector<ranked_entry> leading{ranked.begin(), ranked.begin() + followed};
  const auto best = leading.front().score;
  for (const auto& hit : leading) {
    const auto text = terms_in(hit.item);
    std::erase_if(unnamed, [&](const subject_topic& subject) {
      const bool is_linked = !subject.holds(hit) && subject.is_named_in(text);
      if (is_linked)
        raise_topic(ranked, subject, named_by_hit, best_direct * hit.score / best,
                    std::nextafter(best, 0.0), wanted);
      return is_linked;
    });
  }
  std::ranges::stable_sort(ranked, std::greater{}, &ranked_entry::score);
}

}  // namespace gitmem::recall
