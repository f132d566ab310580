#pragma once

#include <limits>
#include <vector>

#include "config/workspace.hpp"
#include "storage/index/query.hpp"
#include "storage/index/schema.hpp"

/// Reads the entries and terms of one repo's index.
namespace gitmem::storage::inline index {

using schema::row_id;

/// A row that has a term.
struct posting {
  row_id row = 0;
  int occurrences = 0;
};

struct corpus_size {
  std::size_t rows = 0;
  std::size_t terms = 0;
};

/// Reads one repo's index. After a failure every answer is empty, and `status` tells why.
class index_reader {
 public:
  static constexpr std::size_t unlimited = std::numeric_limits<std::int64_t>::max();

  static result<index_reader> open(const repo_ref& repo);

  const repo_ref& repo() const { return repo_; }
  /// Damage that it reports is also flagged, so that the next update rebuilds the index.
  result<void> status() const;
  /// From now on, sees the index as it is at this moment. Only for readers that end soon.
  void freeze() const { index_.execute("BEGIN"); }

  std::vector<fact> facts(const fact_query& query) const;
  std::vector<file_totals> totals() const;
  std::vector<unreadable> problems() const;

  /// The most trusted first.
  std::vector<row_id> rows_with(schema::key_type type, std::string_view value = {},
                                std::size_t limit = unlimited) const;
  /// Nothing unless it is an active fact or a note that may be shown.
  std::optional<entry> entry_at(row_id row) const;
  std::vector<note> notes() const;

  corpus_size entries_size() const;
  row_id last_entry() const;
  /// The newest rows first. Terms with spaces between them must stand in a row.
  std::vector<posting> postings(std::string_view term, std::size_t limit = unlimited) const;
  bool has(std::string_view term) const { return !postings(term, 1).empty(); }
  /// Every term that starts with this byte.
  strings terms_starting(char first) const;

  /// Compares the stamp of every file.
  bool is_current() const;
  /// A few stamps that show most changes, whatever the size of the store.
  bool looks_current() const;
  bool knows_graveyard() const;
  /// Whether the file that holds this row is still as the index saw it.
  bool has_current_file(row_id row) const;

 private:
  index_reader(repo_ref repo, database index) : repo_{std::move(repo)}, index_{std::move(index)} {}

  std::optional<entry> unpack(std::string_view body) const;

  repo_ref repo_;
  database index_;
};

/// The project's and the user's, in that order, as far as they exist.
std::vector<repo_ref> repos_of(const workspace& where);
result<std::vector<index_reader>> open_indexes(const workspace& where);

std::vector<unreadable> stored_problems(const database& index);

}  // namespace gitmem::storage::inline index
