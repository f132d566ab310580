#include "storage/state/pending_files.hpp"

#include <set>

#include <fcntl.h>

#include "config/registry.hpp"
#include "config/settings.hpp"
#include "messages/base/id.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline state {
namespace {

constexpr auto own_pending_folder = ".gitmem_pending";
constexpr auto memoryos_pending_folder = ".memoryos_pending";

bool holds_records(const fs::path& folder) {
  return folder.filename() == own_pending_folder || folder.filename() == memoryos_pending_folder;
}

/// Follows no link to a folder, and so cannot loop.
void look_for_records(const fs::path& folder, std::set<fs::path>& found) {
  std::error_code unreadable;
  for (fs::directory_iterator each{folder, unreadable}; each != fs::directory_iterator{};
       each.increment(unreadable)) {
    const std::string name = each->path().filename();
    std::error_code gone;
    if (each->is_symlink(gone))
      continue;
    if (holds_records(folder) && lower(name).ends_with(".json") && each->is_regular_file(gone))
      found.insert(each->path());
    else if (!holds_records(folder) && each->is_directory(gone) &&
             (holds_records(name) || (!name.starts_with('.') && name != "node_modules")))
      look_for_records(each->path(), found);
  }
}

bool can_create_in(const fs::path& folder) {
  const auto probe = folder / format("probe-{}", new_id());
  const bool created = open_file(probe, O_CREAT | O_WRONLY).has_value();
  std::error_code ignored;
  fs::remove(probe, ignored);
  return created;
}

}  // namespace

bool can_write_home(const workspace& where) {
  const auto local = where.repo().root / "local";
  return can_create_in(where.home.state()) &&
         (!is_folder(where.home.projects()) ||
          can_create_in(where.has_project() && is_folder(local) ? local : where.home.projects()));
}

result<fs::path> leave_pending(const workspace& where, std::string_view content) {
  const auto folder =
      (where.project.checkout.empty() ? where.cwd : where.project.checkout) / own_pending_folder;
  const auto file = folder / format("{}.json", new_id(where.now));
  GITMEM_CHECK(replace_file(folder / ".gitignore", "*\n"));
  GITMEM_CHECK(replace_file(file, content));
  return file;
}

std::vector<fs::path> usual_pending_roots(const workspace& where) {
  std::vector<fs::path> roots{where.project.checkout};
  const auto known = config::registry::read(where.home);
  for (const auto& entry : known.entries())
    roots.push_back(entry.path);
  // A command that was once run in the home folder made a project of it.
  for (auto& root : roots)
    if (root == where.env["HOME"] || !root.has_relative_path())
      root /= own_pending_folder;
  for (const auto& folder : where.settings.of<config::notes_settings>().pending_folders)
    roots.emplace_back(folder.starts_with("~/") ? std::string{where.env["HOME"]} + folder.substr(1)
                                                : folder);
  return roots;
}

std::vector<fs::path> find_pending(const std::vector<fs::path>& roots) {
  std::set<fs::path> found;
  for (const auto& root : roots) {
    std::error_code missing;
    if (const auto real = fs::canonical(root, missing); stamp_of(real))
      found.insert(real);
    else if (!missing)
      look_for_records(real, found);
  }
  return {found.begin(), found.end()};
}

result<void> archive_pending(const fs::path& file) {
  const auto folder = file.parent_path() / "archive";
  GITMEM_CHECK(make_folders(folder));
  auto target = folder / file.filename();
  if (stamp_of(target))
    target = folder / format("{}-{}.json", file.stem().string(), short_id(new_id()));
  std::error_code failure;
  fs::rename(file, target, failure);
  if (failure && stamp_of(file))
    return fail(errc::io, "cannot archive it: {}", failure.message());
  return {};
}

}  // namespace gitmem::storage::inline state
