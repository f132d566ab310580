#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "messages/base/names.hpp"
#include "messages/base/time.hpp"

/// How a memory repo and the state of its files are named.
namespace gitmem::inline model {

namespace fs = std::filesystem;

enum class repo_kind { project, user };
constexpr auto names_of(repo_kind) {
  return names("project", "user");
}

/// One git repository of memory.
struct repo_ref {
  fs::path root;
  repo_kind kind = repo_kind::project;
};

/// Tells whether a file has changed without reading it.
struct file_stamp {
  std::uint64_t size = 0;
  std::int64_t modified_ns = 0;

  timestamp modified() const {
    return timestamp{
        std::chrono::floor<timestamp::duration>(std::chrono::nanoseconds{modified_ns})};
  }
  bool operator==(const file_stamp&) const = default;
};

/// Keys that gitmem does not interpret, each with its value as JSON text. They are written back.
using foreign_keys = std::vector<std::pair<std::string, std::string>>;

/// A line, or with `line` 0 a whole file, that could not be read and was left as it is.
struct unreadable {
  std::string file;
  std::size_t line = 0;
  std::string reason;
};

}  // namespace gitmem::inline model
