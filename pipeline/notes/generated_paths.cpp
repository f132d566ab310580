#include "pipeline/notes/generated_paths.hpp"

#include <algorithm>
#include <span>

#include <fnmatch.h>

#include "config/embedded.hpp"
#include "config/settings.hpp"

namespace gitmem::notes {

generated_paths::generated_paths(const config::settings& settings) {
  for (const auto line : config::embedded_lines("notes/generated.txt"))
    patterns_.emplace_back(line);
  for (const auto& pattern : settings.of<config::notes_settings>().generated_paths)
    patterns_.push_back(lower(pattern));
}

bool generated_paths::operator()(std::string_view path) const {
  const auto normal = lower(replace_all(trim(path, "` "), "\\", "/"));
  const auto parts = split(normal, "/");
  if (parts.empty() || contains(normal, "://"))
    return false;
  const auto folders = std::span{parts}.first(parts.size() - (normal.ends_with('/') ? 0 : 1));
  return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
    const std::string bare{trim(pattern, "/")};
    const auto fits = [&](std::string_view name) {
      return ::fnmatch(bare.c_str(), std::string{name}.c_str(), 0) == 0;
    };
    if (contains(bare, "/"))
      return fits(normal) || normal.starts_with(bare + '/');
    return pattern.ends_with('/') ? std::ranges::any_of(folders, fits) : fits(parts.back());
  });
}

strings generated_paths::take_from(strings& paths) const {
  const auto taken =
      std::ranges::stable_partition(paths, [this](auto& path) { return !(*this)(path); });
  strings generated{taken.begin(), taken.end()};
  paths.erase(taken.begin(), taken.end());
  return generated;
}

}  // namespace gitmem::notes
