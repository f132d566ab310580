#include "storage/state/repo_state.hpp"

#include "config/paths.hpp"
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

bool has_pending_journal(const repo_ref& repo) {
  return !list_files(repo.root / config::layout::journal, ".json").empty();
}

std::optional<fs::file_time_type> last_write_to(const repo_ref& repo) {
  std::error_code missing;
  const auto time = fs::last_write_time(repo.root / config::layout::journal, missing);
  return missing ? std::nullopt : std::optional{time};
}

}  // namespace gitmem::storage::inline state
