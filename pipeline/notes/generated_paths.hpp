#pragma once

#include "config/settings.hpp"

namespace gitmem::notes {

/// Tells the paths of dependencies, build output, caches and logs from those that someone wrote.
class generated_paths {
 public:
  explicit generated_paths(const config::settings& settings);

  bool operator()(std::string_view path) const;
  /// Removes them from the list, and returns them.
  strings take_from(strings& paths) const;

 private:
  strings patterns_;
};

}  // namespace gitmem::notes
