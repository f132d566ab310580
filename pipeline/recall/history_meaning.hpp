#pragma once

#include <unordered_map>

#include "pipeline/recall/meaning.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/code_index/history_index.hpp"

/// Finds episodes, files and commits by their meaning.
namespace gitmem::recall {

/// What was asked, and what came of it.
strings embedded_texts(const episode& item);
std::string embedded_text(const project_file& file);
std::string embedded_text(const project_commit& commit);

/// What an episode's vectors are labelled with. Unlike its number, it outlasts the index.
std::int64_t row_of(const episode& item);

/// With their cosines as their scores, the nearest first.
std::vector<storage::scored_episode> nearest_episodes(const text_vector& query,
                                                      const storage::episode_index& episodes,
                                                      const workspace& where);

/// How near a query is to the files or the commits of the project.
class history_nearness {
 public:
  history_nearness(const text_vector& query, embedded_kind kind, const workspace& where);

  /// The numbers of those that are near enough to be a match, the nearest first.
  std::vector<std::int64_t> nearest(std::size_t limit) const;

  /// 0 unless it is near enough to be a match.
  double cosine_of(const auto& item) const {
    const auto found = places_.find(item.number);
    return found != places_.end() &&
                   near_[found->second].label.text_hash == stable_hash(embedded_text(item))
               ? near_[found->second].cosine
               : 0;
  }

 private:
  std::vector<storage::neighbour> near_;
  std::unordered_map<std::int64_t, std::size_t> places_;
};

}  // namespace gitmem::recall
