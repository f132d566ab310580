#include "config/embedded.hpp"

#include <algorithm>
#include <stdexcept>

#include "messages/base/format.hpp"
#include "messages/base/text.hpp"

namespace gitmem::config {
namespace {

struct embedded_file {
  /// By its size, since a compiler counts only so many characters at compile time.
  template <std::size_t Size>
  constexpr embedded_file(std::string_view name, const char (&content)[Size])
      : path{name}, text{content, Size - 1} {}

  std::string_view path;
  std::string_view text;
};

constexpr embedded_file files[] = {
#include "embedded_files.inc"
};

}  // namespace

std::optional<std::string_view> find_embedded(std::string_view path) {
  const auto* found = std::ranges::find(files, path, &embedded_file::path);
  return found == std::end(files) ? std::nullopt : std::optional{found->text};
}

std::string_view embedded(std::string_view path) {
  const auto found = find_embedded(path);
  if (!found)
    throw std::logic_error{format("config/data/{} is not built in", path)};
  return *found;
}

std::vector<std::string_view> embedded_paths(std::string_view folder) {
  std::vector<std::string_view> paths;
  for (const auto& file : files)
    if (file.path.starts_with(folder))
      paths.push_back(file.path);
  return paths;
}

std::vector<std::string_view> embedded_lines(std::string_view path) {
  std::vector<std::string_view> entries;
  for (const auto line : lines_of(embedded(path)))
    if (const auto entry = trim(line); !entry.empty() && !entry.starts_with('#'))
      entries.push_back(entry);
  return entries;
}

}  // namespace gitmem::config
