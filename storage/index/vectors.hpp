#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "messages/base/error.hpp"
#include "storage/os/mapped_file.hpp"

/// Stores embeddings, and finds the nearest to a query.
namespace gitmem::storage::inline index {

/// A direction with a byte for each dimension, padded with zeros to a multiple of 32.
struct quantised {
  std::vector<std::int8_t> codes;
  float scale = 0;  ///< Makes the codes a vector of length 1.
};

quantised quantise(std::span<const float> vector);

/// 0 unless they are of one width.
double cosine(const quantised& one, const quantised& other);

/// The dot product of `query` with each row of `codes`, with the processor's vector instructions.
std::vector<std::int32_t> dot_products(std::span<const std::int8_t> query,
                                       std::span<const std::int8_t> codes);

/// What a vector belongs to.
struct vector_label {
  std::uint64_t text_hash = 0;
  std::int64_t row = 0;      ///< In the repo's index, when the file was written.
  std::uint64_t source = 0;  ///< The version of what it was read from, if all of that is embedded.

  bool operator==(const vector_label&) const = default;
};

/// The row of a vector that is only kept in case its text turns up again.
inline constexpr std::int64_t no_row = -1;

struct neighbour {
  vector_label label;
  float cosine = 0;
};

/// One model's vectors for one repo, mapped into memory. It is derived, so a file that is missing
/// or damaged is an empty one.
///
/// A header, the labels, the scales and the codes follow each other, in this machine's byte order.
class vector_file {
 public:
  static vector_file open(const fs::path& path);

  std::span<const vector_label> labels() const { return labels_; }
  std::size_t width() const { return width_; }
  quantised at(std::size_t position) const;

  /// All that are at least this near, in the file's order. None if the query has another width.
  std::vector<neighbour> near(const quantised& query, double least_cosine) const;

 private:
  mapped_file mapping_;
  std::size_t width_ = 0;
  std::span<const vector_label> labels_;
  std::span<const float> scales_;
  std::span<const std::int8_t> codes_;
};

class vector_file_writer {
 public:
  /// All must be of one width.
  void add(vector_label label, const quantised& vector);
  std::span<const vector_label> labels() const { return labels_; }
  result<void> store(const fs::path& path) const;

 private:
  std::vector<vector_label> labels_;
  std::vector<float> scales_;
  std::vector<std::int8_t> codes_;
};

inline constexpr auto vectors_folder = "local/vectors";

/// Each model has files of its own, since the vectors of two cannot be compared.
fs::path vectors_path(const repo_ref& repo, std::string_view contents, std::string_view space);

}  // namespace gitmem::storage::inline index
