#pragma once

#include "storage/index/schema.hpp"
#include "storage/state/removals.hpp"

/// Writes facts and notes into the index.
namespace gitmem::storage::inline indexer {

/// Keeps the index's facts and notes equal to those of their files, inside the caller's
/// transaction.
class entry_writer {
 public:
  explicit entry_writer(database index);

  /// Makes these the entries of a file. Those that are there already are not touched.
  void replace(const std::string& path, std::int64_t fingerprint, const std::vector<entry>& items,
               const graveyard& kept_out);
  void drop(const std::string& path);
  /// The files with a fact that the graveyard holds and did not, or the other way round.
  strings misjudged_files(const graveyard& kept_out) const;
  /// Writes what was put off. Call it once, last.
  void finish();

 private:
  struct key_row {
    std::int64_t key = 0;
    std::int64_t rank = 0;
    schema::row_id row = 0;

    auto operator<=>(const key_row&) const = default;
  };

  void add(std::int64_t file, std::int64_t digest, const entry& item, schema::shelf standing,
           std::string_view body);
  void remove(schema::row_id row);

  database index_;
  schema::row_id last_row_;
  std::int64_t added_searchable_ = 0;
  std::int64_t added_terms_ = 0;
  /// Inserted in order, which is several times faster than as they come.
  std::vector<key_row> new_keys_;
};

}  // namespace gitmem::storage::inline indexer
