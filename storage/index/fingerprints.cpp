#include "storage/index/fingerprints.hpp"

#include <array>
#include <unordered_map>

#include "config/paths.hpp"
#include "config/system.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::storage::inline index {
namespace {

class stamps {
 public:
  explicit stamps(const repo_ref& repo) : root_{repo.root.native() + '/'} {}

  /// The change time also shows an edit that kept the size and set the modification time back.
  bool add(std::string_view path) {
    struct stat status{};
    const bool exists = ::stat((root_ + std::string{path}).c_str(), &status) == 0;
    const auto changed = config::change_time(status);
    const std::array<std::int64_t, 4> parts{
        status.st_size, static_cast<std::int64_t>(status.st_ino), changed.tv_sec, changed.tv_nsec};
    bytes_.append(reinterpret_cast<const char*>(parts.data()), sizeof parts);
    return exists && S_ISREG(status.st_mode);
  }
  fingerprint finish() const { return static_cast<fingerprint>(stable_hash(bytes_)); }

 private:
  std::string root_;
  std::string bytes_;
};

fingerprint fingerprint_of_all(const repo_ref& repo, std::initializer_list<const char*> paths) {
  stamps all{repo};
  for (const auto* path : paths)
    all.add(path);
  return all.finish();
}

}  // namespace

std::optional<fingerprint> fingerprint_of(const repo_ref& repo, const std::string& path) {
  stamps both{repo};
  if (!is_markdown(path) ||
      !(both.add(path) || (place_of(repo.kind, path) && both.add(as_saved(repo.root, path)))))
    return std::nullopt;
  both.add(sidecar_path(path));
  return both.finish();
}

fingerprint fingerprint_of(const session_file& session) {
  return static_cast<fingerprint>(
      stable_hash(format("{} {} {}", session.path, session.stamp.size, session.stamp.modified_ns)));
}

fingerprint graveyard_fingerprint(const repo_ref& repo) {
  using namespace config::layout;
  return fingerprint_of_all(repo, {tombstones, local_tombstones, removals, local_removals});
}

fingerprint folders_fingerprint(const repo_ref& repo) {
  return fingerprint_of_all(repo, {"facts/topics", "episodic/topics", "principles/topics",
                                   "local/private", "tools", "machines", "folders", "files"});
}

strings outdated_files(const repo_ref& repo, const database& index) {
  std::unordered_map<std::string, fingerprint> seen;
  for (auto rows = index.query("SELECT path, fingerprint FROM files"); rows.next();)
    seen.emplace(rows.bytes(0), rows.integer(1));
  strings outdated;
  for (const auto& listed : {list_fact_files(repo), list_indexed_note_files(repo)})
    for (const auto& path : listed) {
      const auto before = seen.extract(path);
      if (fingerprint_of(repo, path) != (before ? std::optional{before.mapped()} : std::nullopt))
        outdated.push_back(path);
    }
  for (const auto& [path, unused] : seen)
    outdated.push_back(path);
  return outdated;
}

bool knows_graveyard(const repo_ref& repo, const database& index) {
  auto state = index.query("SELECT graveyard, next_expiry FROM state");
  return state.next() && state.integer(0) == graveyard_fingerprint(repo) &&
         now().time_since_epoch().count() < state.integer(1);
}

}  // namespace gitmem::storage::inline index
