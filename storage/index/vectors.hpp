#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// Stores embeddings, and finds the nearest to a query.
namespace gitmem::storage::inline index {

/// A direction with a byte for each dimension, padded with zeros to a multiple of 32.
struct quantised {
  std::vector<std::int8_t> codes;
  float scale = 0;  ///< Makes the codes a vector of length 1.
};

quantised quantise(std::span<const float> vector);

/// The dot product of `query` with each row of `codes`, with the processor's vector instructions.
std::vector<std::int32_t> dot_products(std::span<const std::int8_t> query,
                                       std::span<const std::int8_t> codes);

/// What a vector belongs to.
struct vector_label {
  std::uint64_t text_hash = 0;
  std::int64_t row = 0;  ///< In the repo's index, when the file was written.

  bool operator==(const vector_label&) const = default;
};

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

  /// All that are at least this near, in no order. None if the query has another width.
  std::vector<neighbour> near(const quantised& query, double least_cosine) const;

 private:
  std::shared_ptr<const void> mapping_;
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

}  // namespace gitmem::storage::inline index
