#pragma once

#include <optional>
#include <vector>

#include "storage/index/schema.hpp"

/// Lists facts from the index, for browsing.
namespace gitmem::storage::inline index {

struct catalog_filter {
  std::optional<fact_scope> scope;
  std::optional<fact_kind> kind;
  int min_strength = 0;
  std::string agent;  ///< It came from this tool, or this tool corroborated it.
  std::optional<schema::key_type> marked;  ///< A key without a value, such as `anchored`.
};

struct catalog_row {
  timestamp created;
  schema::row_id row = 0;
};

/// Lists one repo's active facts for a person who browses them. It scans a covering index and
/// unpacks no fact until that is asked for, so every filter costs the same few milliseconds.
class catalog {
 public:
  static result<catalog> open(const repo_ref& repo);

  /// The newest first.
  std::vector<catalog_row> list(const catalog_filter& filter) const;
  /// The rows, in rising order, that have every term. With `open_ended` the last may be a start.
  std::vector<schema::row_id> rows_with_terms(const strings& terms, bool open_ended) const;
  std::optional<fact> fact_at(schema::row_id row) const;

  std::size_t count(schema::shelf standing) const;
  strings agents() const;

  result<void> status() const { return index_.status(); }

 private:
  explicit catalog(database index) : index_{std::move(index)} {}

  database index_;
};

}  // namespace gitmem::storage::inline index
