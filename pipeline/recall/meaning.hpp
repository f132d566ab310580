#pragma once

#include "config/model_settings.hpp"
#include "pipeline/recall/entry_ranking.hpp"

/// The half of hybrid search that needs no network.
namespace gitmem::recall {

bool is_hybrid(const workspace& where);

/// Each model and choice of fields has a file of its own, since their vectors cannot be compared.
fs::path vectors_path(const repo_ref& repo, const config::embedding_settings& settings);

/// What an entry's vector stands for. Empty for a private entry, whose text stays on the machine.
std::string embedded_text(const storage::entry& item, const config::embedding_settings& settings);

/// The lexical ranking, fused by reciprocal rank with that of the entries nearest to the query.
std::vector<ranked_entry> fuse_with_meaning(std::vector<ranked_entry> lexical,
                                            std::span<const float> query, text::indexes stores,
                                            const entry_filter& wanted, const workspace& where);

}  // namespace gitmem::recall
