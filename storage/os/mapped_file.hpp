#pragma once

#include <memory>

#include "storage/os/files.hpp"

namespace gitmem::storage::inline os {

/// A file's bytes, which are read from disk as they are touched. Its copies share the mapping. The
/// file may be replaced meanwhile, but must not be cut short.
class mapped_file {
 public:
  static result<mapped_file> open(const fs::path& path);

  /// They start on a page.
  std::string_view bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<const char> start_;
  std::size_t size_ = 0;
};

}  // namespace gitmem::storage::inline os
