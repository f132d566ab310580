#pragma once

#include <vector>

#include "config/json.hpp"
#include "storage/os/mapped_file.hpp"

namespace gitmem::encoder {

/// A file of named tensors: the size of a JSON table, that table, and the bytes that it points to.
class safetensors {
 public:
  static result<safetensors> open(const fs::path& path);

  /// A tensor of finite 32-bit floats. It may have more rows, which are left out. A vector has
  /// rows of one.
  result<std::vector<float>> rows_of(const std::string& name, std::size_t rows,
                                     std::size_t width = 1) const;

 private:
  storage::mapped_file file_;
  json table_;
  std::string_view data_;
};

}  // namespace gitmem::encoder
