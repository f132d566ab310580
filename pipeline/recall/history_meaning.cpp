#include "pipeline/recall/history_meaning.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t near_episodes_read = 12;

/// A vector is the mean of its text, so more would blur it, and cost more.
std::string gist_of(const strings& parts) {
  constexpr std::size_t bytes_of_a_gist = 480;
  strings distinct;
  for (const auto& part : parts)
    add_once(distinct, one_line(head_bytes(part, bytes_of_a_gist)));
  return std::string{head_bytes(join(distinct, " "), bytes_of_a_gist)};
}

}  // namespace

strings embedded_texts(const episode& item) {
  strings results{item.cause, item.outcome};
  for (const auto& made : item.commits)
    results.push_back(made.subject);
  for (const auto& choice : item.decisions)
    results.insert(results.end(), {choice.question, choice.answer});
  strings texts;
  add_once(texts, gist_of({item.title, item.request}));
  add_once(texts, gist_of(results));
  return texts;
}

std::string embedded_text(const project_file& file) {
  constexpr std::size_t bytes_of_names = 160;
  return gist_of({file.path, file.purpose,
                  std::string{head_bytes(join(file.names, " "), bytes_of_names)}, file.text});
}

std::string embedded_text(const project_commit& commit) {
  constexpr std::size_t bytes_of_the_body = 200;
  return gist_of({commit.subject, std::string{head_bytes(commit.body, bytes_of_the_body)}});
}

std::int64_t row_of(const episode& item) {
  return item.ended.time_since_epoch().count();
}

std::vector<storage::scored_episode> nearest_episodes(const text_vector& query,
                                                      const storage::episode_index& episodes,
                                                      const workspace& where) {
  std::vector<storage::scored_episode> found;
  strings ids;
  for (const auto& [label, cosine] : near_enough(
           compare_with_stored(query, embedded_kind::episodes, where.repo(), where), where)) {
    if (found.size() >= near_episodes_read)
      break;
    const timestamp ended{timestamp::duration{label.row}};
    for (auto& item : episodes.find({.since = ended, .until = std::min(ended, where.now)}))
      if (!contains(ids, item.id) && contains(embedded_texts(item), label.text_hash, stable_hash)) {
        ids.push_back(item.id);
        found.push_back({std::move(item), cosine});
      }
  }
  return found;
}

history_nearness::history_nearness(const text_vector& query, embedded_kind kind,
                                   const workspace& where)
    : near_{near_enough(compare_with_stored(query, kind, where.repo(), where), where)} {
  for (std::size_t n = 0; n < near_.size(); ++n)
    places_.emplace(near_[n].label.row, n);
}

std::vector<std::int64_t> history_nearness::nearest(std::size_t limit) const {
  std::vector<std::int64_t> numbers;
  for (const auto& each : std::span{near_}.first(std::min(limit, near_.size())))
    numbers.push_back(each.label.row);
  return numbers;
}

}  // namespace gitmem::recall
