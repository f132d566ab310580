#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace gitmem::inline model {

/// What a repo's commits should have held.
struct history_filter {
  /// The content that a file is to have instead, or nothing to leave the file out. It is asked once
  /// for each version.
  std::function<std::optional<std::string>(std::string_view path, std::string_view content)> file;
  /// The same for a commit's message. May be empty.
  std::function<std::string(std::string_view message)> message;
  /// Spares reading the files that `file` would not change. May be empty.
  std::function<bool(std::string_view path)> concerns;
  /// Also rewrites the commits that a remote has, and drops the remote-tracking branches.
  bool pushed_too = false;
};

}  // namespace gitmem::inline model
