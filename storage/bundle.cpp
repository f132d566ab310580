#include "storage/bundle.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "config/paths.hpp"
#include "storage/files.hpp"
#include "storage/lock.hpp"
#include "storage/records.hpp"
#include "storage/sync_state.hpp"

namespace gitmem::storage {
namespace {

constexpr auto bundle_manifest = "backup-manifest.json";
constexpr auto bundle_snapshot = "snapshot";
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
  for (const auto& path : paths) {
    GITMEM_CHECK(make_folders((snapshot / path).parent_path()));
    if (!fs::copy_file(repo.root / path, snapshot / path, problem))
      return cannot_write(snapshot / path, problem);
  }
  return {};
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
         path != layout::recent_jobs && !path.starts_with(format("{}/", layout::journal)) &&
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

result<strings> write_bundle(const repo_ref& repo, const fs::path& folder) {
  std::error_code problem;
  if (fs::exists(folder, problem) && !stamp_of(folder / bundle_manifest) &&
      !(is_folder(folder) && fs::is_empty(folder, problem)))
    return fail(errc::refused, "{} is neither an empty folder nor a backup; name a new folder",
                folder.string());
  GITMEM_TRY(const auto lock, lock_file(repo.root / config::layout::write_lock));
  auto paths = list_repo_files(repo);
  // An earlier backup stays whole until this one is.
  const auto aside = folder / "snapshot.new";
  if (const auto copied = copy_snapshot(repo, paths, aside); !copied) {
    fs::remove_all(aside, problem);
    return fail(copied.error());
  }
  fs::remove_all(folder / bundle_snapshot, problem);
  fs::rename(aside, folder / bundle_snapshot, problem);
  if (problem)
    return cannot_write(folder / bundle_snapshot, problem);

  strings entries;
  for (const auto& path : paths)
    add_once(entries, path.substr(0, path.find('/')));
  const auto manifest = json::object({{"entries", entries},
                                      {"files", paths},
                                      {"format_version", bundle_version},
                                      {"repo", name(repo.kind)}});
  GITMEM_CHECK(replace_file(folder / bundle_manifest, manifest.pretty() + '\n'));
  return paths;
}

repo_kind kind_of_bundle(const fs::path& folder) {
  const auto manifest = read_json(folder / bundle_manifest);
  return from_name<repo_kind>(manifest["repo"].text()).value_or(repo_kind::project);
}

result<std::map<std::string, fs::path>> read_bundle(const fs::path& folder) {
  const auto file = folder / bundle_manifest;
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

  if (std::error_code missing; fs::is_symlink(folder / bundle_snapshot, missing))
    return fail(errc::refused, "{} is a symlink", (folder / bundle_snapshot).string());
  std::map<std::string, fs::path> files;
  for (const auto& path : listed.texts()) {
    GITMEM_TRY(auto source, file_within(folder / bundle_snapshot, path));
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

}  // namespace gitmem::storage
