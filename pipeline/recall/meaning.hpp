#pragma once

#include "config/model_settings.hpp"
#include "messages/requests/models.hpp"
#include "pipeline/recall/entry_ranking.hpp"
#include "storage/index/vectors.hpp"

/// The half of hybrid search that needs no model: it compares a query's vector with stored ones.
namespace gitmem::recall {

/// What a cosine counts beside the best score by words, which is at most 1.
inline constexpr double weight_of_meaning = 1.6;

bool is_hybrid(const workspace& where);
/// Sessions and code never go to a server.
bool is_embedded(embedded_kind kind, const workspace& where);

fs::path vectors_path(const repo_ref& repo, embedded_kind kind, std::string_view space,
                      const config::embedding_settings& settings);

/// Each stored vector's cosine with the query, in the file's order. The file may be older than the
/// index, whose row is then another text's or nobody's.
std::vector<storage::neighbour> compare_with_stored(const text_vector& query, embedded_kind kind,
                                                    const repo_ref& repo, const workspace& where);

/// Those that are near enough to be a match, the nearest first.
std::vector<storage::neighbour> near_enough(std::vector<storage::neighbour> compared,
                                            const workspace& where);

/// What an entry's vector stands for. Empty for a private entry if its text would go to a server.
std::string embedded_text(const storage::entry& item, const config::embedding_settings& settings);

/// The lexical ranking and the entries nearest to the query, ordered by words and meaning together.
std::vector<ranked_entry> fuse_with_meaning(std::vector<ranked_entry> lexical,
                                            const text_vector& query, text::indexes stores,
                                            const entry_filter& wanted, const workspace& where);

}  // namespace gitmem::recall
