#include "storage/repo/bundle.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "config/paths.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"
#include "storage/os/lock.hpp"
#include "storage/state/backup_ids.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::storage::inline repo {
namespace {

constexpr auto bundle_manifest = "backup-manifest.json";
constexpr auto bundle_snapshot = "snapshot";
/// A new backup is made under these names, and counts from when its manifest is there.
constexpr auto new_manifest = "backup-manifest.new.json";
constexpr auto new_snapshot = "snapshot.new";
constexpr int bundle_version = 1;

tl::unexpected<error> cannot_write(const fs::path& path, std::error_code cause) {
  return fail(errc::io, "cannot write {}: {}", path.string(), cause.message());
}

result<void> copy_snapshot(const repo_ref& repo, const strings& paths, const fs::path& snapshot) {
  std::error_code problem;
  fs::remove_all(snapshot, problem);
  GITMEM_CHECK(make_folders(snapshot));
  // It holds private facts, like the home.
  fs::permissions(snapshot, fs::perms::owner_all, problem);
  std::vector<fs::path> copies;
  for (const auto& path : paths) {
    const auto& copy = copies.emplace_back(snapshot / path);
    GITMEM_CHECK(make_folders(copy.parent_path()));
    if (!fs::copy_file(repo.root / path, copy, problem))
      return cannot_write(copy, problem);
  }
  return sync_files(copies);
}

fs::path manifest_in(const fs::path& folder) {
  return folder / (stamp_of(folder / new_manifest) ? new_manifest : bundle_manifest);
}

fs::path snapshot_in(const fs::path& folder) {
  const bool is_pending = stamp_of(folder / new_manifest) && is_folder(folder / new_snapshot);
  return folder / (is_pending ? new_snapshot : bundle_snapshot);
}

/// Gives a new backup that is whole the usual names.
result<void> finish_bundle(const fs::path& folder) {
  std::error_code problem;
  if (snapshot_in(folder) != folder / bundle_snapshot) {
    fs::remove_all(folder / bundle_snapshot, problem);
    fs::rename(folder / new_snapshot, folder / bundle_snapshot, problem);
  }
  if (!problem && stamp_of(folder / new_manifest))
    fs::rename(folder / new_manifest, folder / bundle_manifest, problem);
  return problem ? cannot_write(folder, problem) : result<void>{};
}

}  // namespace

bool is_repo_content(std::string_view path) {
  namespace layout = config::layout;
  const bool is_index = path.starts_with("meta/index.sqlite") || path.starts_with("local/index.") ||
                        path.starts_with("local/vectors/") ||
                        (path.starts_with("local/") && path.rfind('/') == path.find('/') &&
                         contains(path, ".sqlite"));
  const bool is_lock = path.ends_with(".lock") && !path.starts_with("local/blobs/") &&
                       (path.starts_with("local/") || path.starts_with("meta/"));
  const bool is_of_a_remote = path.starts_with("local/sync/") || path == push_queue_file;
  return !is_index && !is_lock && !is_of_a_remote && !path.starts_with(".git/") &&
         path != layout::recent_jobs && path != repo_backup_ids &&
         !path.starts_with(format("{}/", layout::journal)) &&
         !path.starts_with(format("{}/", layout::staging));
}

strings list_repo_files(const repo_ref& repo) {
  auto paths = list_files(repo.root, "");
  for (const auto& folder : list_folders(repo.root))
    if (folder != ".git")
      for (const auto& file : list_files(repo.root / folder, "", depth::recursive))
        paths.push_back(format("{}/{}", folder, file));
  std::erase_if(paths, [](const std::string& path) { return !is_repo_content(path); });
  std::ranges::sort(paths);
  return paths;
}

bool bundle_label::belongs_to(const repo_ref& owner) const {
  return name == owner.root.filename() && lists_backup(owner.root / repo_backup_ids, id);
}

std::optional<bundle_label> label_of_bundle(const fs::path& folder) {
  if (!stamp_of(manifest_in(folder)))
    return std::nullopt;
  const auto manifest = read_json(manifest_in(folder));
  return bundle_label{from_name<repo_kind>(manifest["repo"].text()).value_or(repo_kind::project),
                      manifest["name"].text(), manifest["id"].text(), manifest["synced"].text()};
}

bool holds_no_backup_yet(const fs::path& folder) {
  const auto is_left_over = [](const std::string& name) {
    return name == new_snapshot || (name != new_manifest && contains(name, new_manifest));
  };
  return !stamp_of(folder) && std::ranges::all_of(list_files(folder, ""), is_left_over) &&
         std::ranges::all_of(list_folders(folder), is_left_over);
}

result<strings> replace_bundle(const repo_ref& repo, const fs::path& folder) {
  GITMEM_TRY(const auto lock, lock_file(repo.root / config::layout::write_lock));
  GITMEM_CHECK(finish_bundle(folder));
  auto paths = list_repo_files(repo);
  if (const auto copied = copy_snapshot(repo, paths, folder / new_snapshot); !copied) {
    std::error_code ignored;
    fs::remove_all(folder / new_snapshot, ignored);
    return fail(copied.error());
  }
  strings entries;
  for (const auto& path : paths)
    add_once(entries, path.substr(0, path.find('/')));
  const auto earlier = label_of_bundle(folder).value_or(bundle_label{});
  const auto manifest =
      json::object({{"entries", entries},
                    {"files", paths},
                    {"format_version", bundle_version},
                    {"id", next_backup_id(repo.root / repo_backup_ids, earlier.id)},
                    {"name", repo.root.filename().string()},
                    {"repo", name(repo.kind)},
                    {"synced", read_json(repo.root / sync_state_file)["merged"].text()}});
  GITMEM_CHECK(replace_file(folder / new_manifest, manifest.pretty() + '\n'));
  GITMEM_CHECK(finish_bundle(folder));
  return paths;
}

result<void> copy_bundle(const fs::path& from, const fs::path& to) {
  GITMEM_CHECK(make_folders(to));
  std::error_code problem;
  if (is_folder(snapshot_in(from)))
    fs::copy(snapshot_in(from), to / bundle_snapshot,
             fs::copy_options::recursive | fs::copy_options::copy_symlinks, problem);
  if (!problem)
    fs::copy_file(manifest_in(from), to / bundle_manifest, problem);
  return problem ? cannot_write(to, problem) : result<void>{};
}

fs::path folder_for_earlier(const fs::path& backup) {
  const auto day = iso_date(now());
  auto folder = backup / "earlier" / day;
  for (int n = 2; is_folder(folder); ++n)
    folder.replace_filename(format("{}-{}", day, n));
  return folder;
}

result<written_bundle> write_bundle(const repo_ref& repo, const fs::path& folder) {
  const auto label = label_of_bundle(folder);
  if (!label && !holds_no_backup_yet(folder))
    return fail(errc::refused, "{} is neither an empty folder nor a backup; name a new folder",
                folder.string());
  written_bundle written;
  if (label && label->id.empty())
    GITMEM_CHECK(copy_bundle(folder, written.earlier.emplace(folder_for_earlier(folder))));
  else if (label && !label->belongs_to(repo))
    return fail(errc::refused,
                "{} holds a backup of {} that this memory neither wrote nor was restored from; "
                "name a new folder, or restore it first with 'gitmem import --full'",
                folder.string(), one_line(label->name));
  GITMEM_TRY(written.paths, replace_bundle(repo, folder));
  return written;
}

result<std::map<std::string, fs::path>> read_bundle(const fs::path& folder) {
  const auto file = manifest_in(folder);
  const auto snapshot = snapshot_in(folder);
  if (!stamp_of(file))
    return fail(errc::not_found, "{} is no backup, since it has no {}; 'gitmem export' writes one",
                folder.string(), bundle_manifest);
  const auto manifest = read_file(file).and_then(json::parse);
  if (!manifest)
    return fail(errc::invalid, "{}: {}", file.string(), manifest.error().message);
  if ((*manifest)["format_version"].number() != bundle_version)
    return fail(errc::invalid, "{}: format_version is {}, and this gitmem reads {}", file.string(),
                (*manifest)["format_version"].dump(), bundle_version);
  const auto listed = (*manifest)["files"];
  if (listed.texts().empty() || listed.texts().size() != listed.items().size())
    return fail(errc::invalid, "{}: files must be an array of paths", file.string());

  if (std::error_code missing; fs::is_symlink(snapshot, missing))
    return fail(errc::refused, "{} is a symlink", snapshot.string());
  std::map<std::string, fs::path> files;
  for (const auto& path : listed.texts()) {
    GITMEM_TRY(auto source, file_within(snapshot, path));
    if (auto normal = fs::path{path}.lexically_normal().string(); is_repo_content(normal))
      files.emplace(std::move(normal), std::move(source));
  }
  return files;
}

result<fs::path> file_within(const fs::path& folder, std::string_view listed) {
  const fs::path path{listed};
  const auto escapes = [](const fs::path& part) {
    return part == ".." || lower(part.native()) == ".git";
  };
  if (path.empty() || path.is_absolute() || listed.find('\0') != std::string_view::npos ||
      std::ranges::any_of(path, escapes))
    return fail(errc::refused, "the path '{}' leads out of its folder or into .git",
                one_line(listed));
  auto reached = folder;
  for (const auto& part : path)
    if (std::error_code missing; fs::is_symlink(reached /= part, missing))
      return fail(errc::refused, "{} is a symlink, which could lead out of its folder",
                  reached.string());
  if (!stamp_of(reached))
    return fail(errc::not_found, "{} is listed but missing", reached.string());
  return reached;
}

result<void> check_outside(const fs::path& folder, const fs::path& home) {
  std::error_code unreadable;
  if (config::path_within(fs::weakly_canonical(folder, unreadable),
                          fs::weakly_canonical(home, unreadable)))
    return fail(errc::refused, "{} lies inside the memory home; name a folder outside it",
                folder.string());
  return {};
}

}  // namespace gitmem::storage::inline repo
