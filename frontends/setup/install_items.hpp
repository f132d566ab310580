#pragma once

#include "config/paths.hpp"
#include "frontends/setup/entries.hpp"
#include "frontends/setup/external_file.hpp"

/// What `setup` installs for each agent.
namespace gitmem::setup {

enum class part { hooks, mcp, skill, instructions, service, permissions };
constexpr auto names_of(part) {
  return names("hooks", "mcp", "skill", "instructions", "service", "permissions");
}

enum class install_state { installed, outdated, missing };
constexpr auto names_of(install_state) {
  return names("installed", "outdated", "missing");
}

/// One thing that `setup` puts into one of an agent's files.
struct install_item {
  const client* tool = nullptr;
  part what = part::hooks;
  fs::path file;
  rewrite add;
  rewrite remove;
  /// The folders above `file` that go with it when they are left empty, the innermost first.
  std::vector<fs::path> folders;
  /// Notes a file that was there with nothing in it, so that it is not deleted with our entries.
  config::home home;

  result<install_state> state() const;
  result<file_outcome> install(bool dry_run = false) const;
  result<file_outcome> uninstall(bool dry_run = false) const;
};

/// By its settings folder.
bool is_installed(const client& tool, const environment& env);

/// The file, or the one beside it that overrides it.
fs::path hooks_file_in_force(const client& host, const fs::path& file);

install_item hooks_item(const client& host, fs::path file, const launcher& gitmem,
                        const environment& env);

/// At user level, for this installation of gitmem.
std::vector<install_item> install_items_of(const client& tool, const environment& env);

/// With `~` for the user's home.
std::string shown_path(const fs::path& path, const environment& env);

}  // namespace gitmem::setup
