#include <map>

#include "config/projects.hpp"
#include "storage/index/sqlite.hpp"
#include "storage/indexer/entry_writer.hpp"
#include "storage/indexer/update.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::storage::inline indexer {
namespace {

/// Changes whenever an entry comes or goes.
std::int64_t state_of_entries(const result<index_reader>& project) {
  if (!project)
    return 0;
  const auto size = project->entries_size();
  return static_cast<std::int64_t>(
      stable_hash(format("{} {} {}", project->last_entry(), size.rows, size.terms)));
}

result<database> open_or_create_cross_project(const repo_ref& store) {
  if (auto index = schema::open(store, database::access::write))
    return index;
  const auto file = store.root / config::layout::index;
  delete_database(file);
  std::error_code ignored;
  fs::remove(store.root / schema::damage_flag, ignored);
  GITMEM_TRY(auto index, database::open(file, database::access::write));
  index.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN");
  schema::create(index);
  index.execute("COMMIT");
  return index;
}

class cross_project_update {
 public:
  cross_project_update(config::home home, database index)
      : home_{std::move(home)},
        index_{std::move(index)},
        settings_{
            static_cast<std::int64_t>(stable_hash(config::read_small_file(home_.config_file())))} {
    for (auto rows = index_.query("SELECT path, fingerprint FROM files"); rows.next();)
      unclaimed_.emplace(rows.bytes(0), rows.integer(1));
  }

  result<void> run(const strings& slugs, const repo_ref& changed,
                   const cross_project_rules& rules) {
    const auto due = take_due(slugs, changed);
    if (due.empty() && unclaimed_.empty())
      return index_.status();
    GITMEM_TRY(const auto sharing_projects, rules.sharing_projects(due, home_));
    // What was forgotten, purged or sealed must leave no bytes behind.
    index_.execute("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; BEGIN IMMEDIATE");
    const auto last_row = index_.integer("SELECT max(row) FROM entries");
    const auto count_old = [&] {
      return index_.integer("SELECT count(*) FROM entries WHERE row <= ?", last_row);
    };
    const auto before = count_old();
    entry_writer entries{index_};
    for (const auto& [slug, state] : unclaimed_)
      entries.drop(slug);
    for (const auto& slug : due) {
      const auto project = index_reader::open(home_.project_repo(slug));
      if (project)
        project->freeze();
      entries.replace(slug, state_of_entries(project),
                      project && contains(sharing_projects, slug) ? rules.shared_entries(*project)
                                                                  : std::vector<entry>{},
                      {});
    }
    entries.finish();
    if (count_old() < before)
      index_.run("INSERT INTO entry_terms(entry_terms) VALUES('optimize')");
    index_.run("UPDATE state SET folders = ?", settings_);
    index_.execute("COMMIT");
    index_.checkpoint();
    return index_.status();
  }

 private:
  /// The projects to read again. Leaves those that are gone in `unclaimed_`.
  strings take_due(const strings& slugs, const repo_ref& changed) {
    const bool all = index_.integer("SELECT folders FROM state") != settings_;
    strings due;
    for (const auto& slug : slugs)
      if (const auto known = unclaimed_.extract(slug);
          all || !known ||
          (slug == changed.root.filename() &&
           known.mapped() != state_of_entries(index_reader::open(changed))))
        due.push_back(slug);
    return due;
  }

  config::home home_;
  database index_;
  std::int64_t settings_;
  std::map<std::string, std::int64_t> unclaimed_;
};

}  // namespace

result<void> update_cross_project_index(const repo_ref& changed, const cross_project_rules& rules) {
  const bool is_project = changed.kind == repo_kind::project;
  const config::home home{(is_project ? changed.root.parent_path() : changed.root).parent_path()};
  const auto store = cross_project_index(home);
  if (!is_folder(home.projects()))
    return {};
  GITMEM_TRY(const auto lock, lock_file(store.root / "local/index.lock"));
  GITMEM_TRY(auto index, open_or_create_cross_project(store));
  auto done =
      cross_project_update{home, std::move(index)}.run(config::list_slugs(home), changed, rules);
  if (!done && done.error().code == errc::damaged)
    std::ignore = append_to_file(store.root / schema::damage_flag, "");
  return done;
}

}  // namespace gitmem::storage::inline indexer
