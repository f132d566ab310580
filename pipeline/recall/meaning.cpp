#include "pipeline/recall/meaning.hpp"

#include <cmath>
#include <map>

#include "pipeline/recall/cross_project.hpp"

namespace gitmem::recall {
namespace {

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

using entry_key = std::pair<const storage::index_reader*, storage::row_id>;

/// The cosines of the entries that were found by their words, and of those that it adds to them.
class entry_cosines {
 public:
  entry_cosines(std::vector<ranked_entry>& entries, const entry_filter& wanted,
                const workspace& where)
      : entries_{entries}, wanted_{wanted}, where_{where} {
    for (std::size_t n = 0; n < entries.size(); ++n)
      positions_[{entries[n].index, entries[n].row}] = n;
  }

  void add_store(const storage::index_reader& index, const text_vector& query) {
    auto compared = compare_with_stored(query, embedded_kind::entries, index.repo(), where_);
    for (const auto& each : compared)
      if (const auto known = positions_.find({&index, each.label.row});
          known != positions_.end() && is_of(entries_[known->second].item, each))
        cosines_[known->first] = each.cosine;
    auto room = settings_.candidate_limit;
    for (const auto& each : near_enough(std::move(compared), where_)) {
      const entry_key key{&index, each.label.row};
      if (room == 0)
        break;
      if (positions_.contains(key)) {
        --room;
      } else if (auto item = index.entry_at(key.second);
                 item && is_of(*item, each) && wanted_(*item)) {
        --room;
        cosines_[key] = each.cosine;
        entries_.push_back({{std::move(*item), &index, key.second}});
      }
    }
  }

  /// Nothing if it has no vector.
  std::optional<double> of(const ranked_entry& entry) const {
    const auto found = cosines_.find({entry.index, entry.row});
    return found == cosines_.end() ? std::nullopt : std::optional{found->second};
  }

 private:
  bool is_of(const storage::entry& item, const storage::neighbour& vector) const {
    return stable_hash(embedded_text(item, settings_)) == vector.label.text_hash;
  }

  std::vector<ranked_entry>& entries_;
  const entry_filter& wanted_;
  const workspace& where_;
  const config::embedding_settings& settings_ = where_.settings.of<config::embedding_settings>();
  std::map<entry_key, std::size_t> positions_;
  std::map<entry_key, double> cosines_;
};

}  // namespace

bool is_hybrid(const workspace& where) {
  return where.settings.of<config::embedding_settings>().backend == config::search_backend::hybrid;
}

bool is_embedded(embedded_kind kind, const workspace& where) {
  return kind == embedded_kind::entries ||
         where.settings.of<config::embedding_settings>().runs_in_engine();
}

fs::path vectors_path(const repo_ref& repo, embedded_kind kind, std::string_view space,
                      const config::embedding_settings& settings) {
  std::string contents{name(kind)};
  if (kind == embedded_kind::entries)
    for (const auto field : settings.input_fields)
      contents += format("-{}", name(field));
  return storage::vectors_path(repo, contents, space);
}

std::vector<storage::neighbour> compare_with_stored(const text_vector& query, embedded_kind kind,
                                                    const repo_ref& repo, const workspace& where) {
  if (query.empty() || !is_embedded(kind, where))
    return {};
  const auto& settings = where.settings.of<config::embedding_settings>();
  return storage::vector_file::open(vectors_path(repo, kind, query.space, settings))
      .near(storage::quantise(query.vector), -1);
}

std::vector<storage::neighbour> near_enough(std::vector<storage::neighbour> compared,
                                            const workspace& where) {
  std::erase_if(compared, [least = where.settings.of<config::embedding_settings>().min_similarity](
                              const storage::neighbour& each) { return each.cosine < least; });
  std::ranges::stable_sort(compared, std::greater{}, &storage::neighbour::cosine);
  return compared;
}

std::string embedded_text(const storage::entry& item, const config::embedding_settings& settings) {
  if (is_private(item) && !settings.runs_in_engine())
    return "";
  strings parts;
  for (const auto field : settings.input_fields)
    add_once(parts, one_line(text_of_field(item, field)));
  return join(parts, " | ");
}

std::vector<ranked_entry> fuse_with_meaning(std::vector<ranked_entry> lexical,
                                            const text_vector& query, text::indexes stores,
                                            const entry_filter& wanted, const workspace& where) {
  auto fused = std::move(lexical);
  entry_cosines cosines{fused, wanted, where};
  for (const auto& index : stores)
    cosines.add_store(index, query);
  double best_score = std::numeric_limits<double>::min();
  double best_relevance = 0;
  double best_cosine = 0;
  for (const auto& each : fused) {
    best_score = std::max(best_score, each.score);
    best_relevance = std::max(best_relevance, each.relevance);
    best_cosine = std::max(best_cosine, cosines.of(each).value_or(0));
  }
  for (auto& each : fused) {
    // Where no entry has much of the query, words count less.
    const double by_words = each.score / best_score * std::sqrt(best_relevance);
    // An entry without a vector is taken to be as near as its words are good.
    const auto cosine = cosines.of(each);
    each.score = by_words + (weight_of_meaning * cosine.value_or(by_words * best_cosine));
    each.cosine = cosine.value_or(0);
    each.relevance = std::max(each.relevance, each.cosine);
  }
  std::ranges::stable_sort(fused, std::greater{}, &ranked_entry::score);
  return fused;
}

}  // namespace gitmem::recall
