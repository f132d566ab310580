#include "pipeline/recall/meaning.hpp"

#include <map>

#include "pipeline/recall/cross_project.hpp"
#include "storage/index/vectors.hpp"

namespace gitmem::recall {
namespace {

/// The usual constant of reciprocal rank fusion: a first place is worth little more than a fifth.
constexpr double fusion_damping = 60;

double vote_for(std::size_t rank) {
  return fusion_damping / (fusion_damping + static_cast<double>(rank));
}

/// A note's kind stands for its topic, and it has no scope.
std::string text_of_field(const storage::entry& item, config::embedded_field field) {
  const auto* held = std::get_if<fact>(&item);
  switch (field) {
    case config::embedded_field::text:
      return storage::schema::own_text(item);
    case config::embedded_field::topic:
      return held != nullptr ? decode_scope_path(held->place.topic)
                             : std::string{name(std::get<note>(item).kind)};
    case config::embedded_field::scope:
      break;
  }
  return held != nullptr ? std::string{name(held->place.scope)} : "";
}

/// With the cosine as their relevance, the nearest first.
std::vector<ranked_entry> nearest_entries(std::span<const float> query, text::indexes stores,
                                          const entry_filter& wanted,
                                          const config::embedding_settings& settings) {
  const auto direction = storage::quantise(query);
  std::vector<std::pair<storage::neighbour, const storage::index_reader*>> heap;
  for (const auto& index : stores)
    for (const auto& each : storage::vector_file::open(vectors_path(index.repo(), settings))
                                .near(direction, settings.min_similarity))
      heap.emplace_back(each, &index);
  const auto nearness = [](const auto& each) { return each.first.cosine; };
  std::ranges::make_heap(heap, {}, nearness);
  std::vector<ranked_entry> nearest;
  for (; !heap.empty() && std::cmp_less(nearest.size(), settings.candidate_limit);
       heap.pop_back()) {
    std::ranges::pop_heap(heap, {}, nearness);
    const auto& [found, index] = heap.back();
    // The file may be older than the index, whose row is then another entry's or nobody's.
    auto item = index->entry_at(found.label.row);
    if (item && stable_hash(embedded_text(*item, settings)) == found.label.text_hash &&
        wanted(*item))
      nearest.push_back(
          {{std::move(*item), index, found.label.row}, 0, std::min(double{found.cosine}, 1.0)});
  }
  return nearest;
}

}  // namespace

bool is_hybrid(const workspace& where) {
  return where.settings.of<config::embedding_settings>().backend == config::search_backend::hybrid;
}

fs::path vectors_path(const repo_ref& repo, const config::embedding_settings& settings) {
  auto model =
      format("{} {} {}", name(settings.source), settings.chosen_model(), settings.model_version);
  if (settings.input_fields != config::embedding_settings{}.input_fields)
    for (const auto field : settings.input_fields)
      model += format(" {}", name(field));
  return repo.root / storage::vectors_folder / format("{:016x}.bin", stable_hash(model));
}

std::string embedded_text(const storage::entry& item, const config::embedding_settings& settings) {
  if (is_private(item))
    return "";
  strings parts;
  for (const auto field : settings.input_fields)
    add_once(parts, one_line(text_of_field(item, field)));
  return join(parts, " | ");
}

std::vector<ranked_entry> fuse_with_meaning(std::vector<ranked_entry> lexical,
                                            std::span<const float> query, text::indexes stores,
                                            const entry_filter& wanted, const workspace& where) {
  auto fused = std::move(lexical);
  std::map<std::pair<const storage::index_reader*, storage::row_id>, std::size_t> positions;
  for (std::size_t n = 0; n < fused.size(); ++n) {
    positions[{fused[n].index, fused[n].row}] = n;
    // A private entry has no vector, so its words vote twice.
    fused[n].score = vote_for(n) * (is_private(fused[n].item) ? 2 : 1);
  }
  auto nearest =
      nearest_entries(query, stores, wanted, where.settings.of<config::embedding_settings>());
  for (std::size_t n = 0; n < nearest.size(); ++n) {
    const double cosine = nearest[n].relevance;
    const auto known = positions.find({nearest[n].index, nearest[n].row});
    auto& entry =
        known != positions.end() ? fused[known->second] : fused.emplace_back(std::move(nearest[n]));
    entry.score += vote_for(n);
    entry.relevance = std::max(entry.relevance, cosine);
  }
  std::ranges::stable_sort(fused, std::greater{}, [](const ranked_entry& each) {
    return std::pair{each.score, each.relevance};
  });
  return fused;
}

}  // namespace gitmem::recall
