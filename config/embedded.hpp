#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// The files of `config/data/`, which are compiled into the program.
namespace gitmem::config {

/// A file under `config/data`, by its path from there. Throws if there is none, which is a bug.
std::string_view embedded(std::string_view path);
/// The same for a path that comes from outside.
std::optional<std::string_view> find_embedded(std::string_view path);

/// The paths of all such files in a folder, which ends with a slash.
std::vector<std::string_view> embedded_paths(std::string_view folder);

/// The trimmed lines of such a file, without blank ones and `#` comments.
std::vector<std::string_view> embedded_lines(std::string_view path);

}  // namespace gitmem::config
