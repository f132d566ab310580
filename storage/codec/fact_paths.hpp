#pragma once

#include <optional>

#include "messages/model/fact.hpp"

/// Which file a fact belongs in, and the reverse.
namespace gitmem::storage::inline codec {

/// The fact file of a place, relative to its repo.
std::string path_of(const fact_place& place);
std::string sidecar_path(std::string_view fact_file);

/// The place whose fact file this relative path is, if it is one.
std::optional<fact_place> place_of(repo_kind repo, std::string_view path);

/// The folders that may hold fact files, relative to the repo.
strings fact_folders(repo_kind repo);
/// Every fact file of the repo, drafts and quarantine included. To read one, see `as_saved`.
strings list_fact_files(const repo_ref& repo);

}  // namespace gitmem::storage::inline codec
