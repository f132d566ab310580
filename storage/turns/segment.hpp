#pragma once

#include <span>

#include "storage/index/reader.hpp"
#include "storage/os/mapped_file.hpp"

/// One file of the turn index: for some turns, which of them have each term.
///
/// It is written once. After a header come the sorted rows, where each term's entry starts, and
/// the entries in the order of their terms. An entry is the term, the number of its postings, and
/// for each the step to its place among the rows, with the count if that is more than one.
namespace gitmem::storage::inline turns {

struct segment_header {
  std::uint64_t bytes = 0;
  std::uint32_t rows = 0;
  std::uint32_t terms = 0;
  std::uint64_t checksum = 0;  ///< Of all that follows.
};

std::uint64_t checksum_of(std::string_view bytes);

class segment {
 public:
  /// Fails with `damaged` if it is missing or cut short.
  static result<segment> open(const fs::path& file);

  /// Reads all of it.
  bool is_whole() const;
  std::size_t bytes() const { return file_.bytes().size(); }
  std::span<const row_id> rows() const { return rows_; }
  /// The rows of one session.
  std::span<const row_id> rows_of(std::int64_t session) const;

  std::size_t term_count() const { return starts_.size(); }
  std::string_view term(std::size_t place) const;
  /// The place of the first term that is not less than this one.
  std::size_t lower_bound(std::string_view wanted) const;
  /// Calls `visit(place among the rows, occurrences)` for each turn that has the term.
  void visit_postings(std::size_t place,
                      const std::function<void(std::uint32_t, std::uint32_t)>& visit) const;

 private:
  explicit segment(mapped_file file) : file_{std::move(file)} {}

  std::string_view entry(std::size_t place) const;

  mapped_file file_;
  std::span<const row_id> rows_;
  std::span<const std::uint32_t> starts_;
  std::string_view entries_;
};

}  // namespace gitmem::storage::inline turns
