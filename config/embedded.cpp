#include "config/embedded.hpp"

#include <algorithm>
#include <stdexcept>

#include "messages/format.hpp"
#include "messages/text.hpp"

namespace gitmem::config {
namespace {

struct embedded_file {
  std::string_view path;
  std::string_view text;
};

constexpr embedded_file files[] = {
#include "embedded_files.inc"
};

}  // namespace

std::string_view embedded(std::string_view path) {
  const auto* found = std::ranges::find(files, path, &embedded_file::path);
  if (found == std::end(files))
    throw std::logic_error{format("config/data/{} is not built in", path)};
  return found->text;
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
