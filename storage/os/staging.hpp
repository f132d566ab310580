#pragma once

#include "messages/model/changeset.hpp"
#include "storage/os/files.hpp"

/// Keeps large payloads on disk until they are written.
namespace gitmem::storage::inline os {

/// Collects a payload for a changeset: in memory while it is small, and then in a staged file.
class staged_writer {
 public:
  explicit staged_writer(repo_ref repo) : repo_{std::move(repo)} {}

  result<void> write(std::string_view bytes);
  /// Moves what is in memory to the file, for one of many payloads that wait together.
  result<void> spill();
  std::uint64_t size() const { return size_; }
  result<std::variant<std::string, staged_file>> finish() &&;

 private:
  repo_ref repo_;
  std::string buffer_;
  staged_file path_;
  descriptor file_;
  std::uint64_t size_ = 0;
};

/// Removes the staged files that killed processes left behind.
void sweep_staging(const repo_ref& repo);

}  // namespace gitmem::storage::inline os
