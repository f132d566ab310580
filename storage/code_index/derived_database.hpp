#pragma once

#include "messages/base/text.hpp"
#include "storage/index/sqlite.hpp"

/// What the indexes of commits and of episodes have in common.
namespace gitmem::storage::inline code_index {

/// Opens it for writing, with a transaction begun.
result<database> open_derived(const fs::path& file);

/// What a full-text table is handed: the text's terms, with spaces between them.
std::string spelt_as_terms(std::string_view text);
/// A full-text query for rows that have any of the terms.
std::string any_of_terms(const strings& terms);

}  // namespace gitmem::storage::inline code_index
