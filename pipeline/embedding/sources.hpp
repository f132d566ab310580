#pragma once

#include "messages/requests/models.hpp"
#include "pipeline/embedding/vector_update.hpp"

/// Where the texts of each kind come from.
namespace gitmem::embedding {

struct source_list {
  std::vector<text_source> sources;  ///< The newest first.
  /// Whether reading them has failed, after which they seem to have no texts.
  std::function<result<void>()> status = [] { return result<void>{}; };
};

/// Changes whenever the sources may have, and costs far less than listing them. Empty if there is
/// no such short cut.
std::string state_of(embedded_kind kind, const repo_ref& repo);

result<source_list> list_sources(embedded_kind kind, const repo_ref& repo, const workspace& where);

}  // namespace gitmem::embedding
