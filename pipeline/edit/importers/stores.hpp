#pragma once

#include <map>

#include "config/workspace.hpp"
#include "messages/requests/notes.hpp"

/// Reads the stores of other memory tools, and changes nothing in them.
namespace gitmem::edit::importers {

/// Keys of `foreign_store::parts` beside the names of projects.
inline const std::string the_user;
inline const std::string this_project = ".";

struct foreign_store {
  fs::path location;
  std::map<std::string, import_store_request> parts;
  strings failures;         ///< One message for each file or row that could not be taken.
  strings synonyms;         ///< For this project, each a group with commas.
  std::string left_behind;  ///< What is not taken, and how to get it.
};

// Without a path, each looks where its tool keeps the store.
result<foreign_store> read_crossmem(const std::optional<fs::path>& path, const workspace& where);
result<foreign_store> read_memoryos(const std::optional<fs::path>& path, const workspace& where);
result<foreign_store> read_git_memory(const std::optional<fs::path>& path, const workspace& where);

/// A row of another tool's database, by column.
using table_row = std::map<std::string, std::string, std::less<>>;
/// These columns of every row. A column or a table that its version lacks is empty.
result<std::vector<table_row>> read_table(const fs::path& database, std::string_view table,
                                          const strings& columns);

/// A Markdown file, with LF line ends and without a BOM.
result<std::string> read_markdown(const fs::path& file);

/// A note whose id and key follow from `identity`, so that importing it again replaces it.
note memo_of(std::string_view tool, std::string_view identity, std::string_view title,
             std::string body);

}  // namespace gitmem::edit::importers
