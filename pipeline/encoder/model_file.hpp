#pragma once

#include "pipeline/encoder/tokeniser.hpp"
#include "storage/os/mapped_file.hpp"

/// A model as one file that is used where it is mapped, so that opening it costs nearly nothing.
///
/// The header is followed by the tokeniser's definition and the arrays of `weights` in their order,
/// each on a cache line and in this machine's byte order.
namespace gitmem::encoder {

struct model_header {
  /// It changes with the layout.
  static constexpr std::uint64_t known_magic = 0x3130'434E'454D'5447;  // "GTMENC01"

  std::uint64_t magic = known_magic;
  std::uint32_t checksum = 0;  ///< Of all that follows it.
  model_shape shape;
  tokeniser_kind tokeniser = tokeniser_kind::word_piece;
  std::uint32_t tokeniser_bytes = 0;
};

/// Whether the transformer can run a model of this shape.
bool is_supported(const model_shape& shape);

class model_file_writer {
 public:
  model_file_writer(model_header header, std::string_view tokeniser_definition);

  template <std::ranges::contiguous_range Array>
  void add(const Array& array) {
    add_bytes(std::as_bytes(std::span{array}));
  }
  result<void> store(const fs::path& path) &&;

 private:
  void add_bytes(std::span<const std::byte> bytes);

  std::string content_;
};

struct model_file {
  /// Fails with `not_found` or `damaged`. The checksum is compared once for each stamp of the file.
  static result<model_file> open(const fs::path& path);

  storage::mapped_file mapping;
  model_header header;
  std::string_view tokeniser_definition;
  encoder::weights weights;
};

}  // namespace gitmem::encoder
