#include "storage/state/repo_settings.hpp"

#include "config/settings_file.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline state {

config::sync_settings settings_of_repo(const fs::path& root) {
  const config::home above{root.parent_path()};
  const bool is_project = above.root.filename() == "projects" && !stamp_of(above.config_file());
  const auto home = is_project ? config::home{above.root.parent_path()} : above;
  const auto settings = config::settings_file::read(home).and_then([&](const auto& file) {
    return file.settings_for(is_project ? root.filename().string() : "");
  });
  return settings ? settings->of<config::sync_settings>() : config::sync_settings{};
}

}  // namespace gitmem::storage::inline state
