#include "storage/indexer/update.hpp"

#include <algorithm>
#include <set>

#include "config/paths.hpp"
#include "config/schema.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"
#include "storage/git/git.hpp"
#include "storage/index/fingerprints.hpp"
#include "storage/index/reader.hpp"
#include "storage/index/sqlite.hpp"
#include "storage/indexer/entry_writer.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::storage::inline indexer {
namespace {

constexpr auto lock_name = "local/index.lock";
/// The index can be derived again, so it is never worth an fsync.
constexpr auto writer_settings = "PRAGMA synchronous = OFF; PRAGMA cache_size = -16000";

bool is_note_file(std::string_view path) {
  return is_markdown(path) && (path.starts_with("notes/") || path.starts_with("local/notes/") ||
                               path.starts_with("local/quarantine/notes/"));
}

timestamp next_expiry(const repo_ref& repo, timestamp after) {
  auto next = timestamp::max();
  for (const auto& item : read_tombstones(repo).value_or(std::vector<tombstone>{}))
    if (item.expires && *item.expires > after)
      next = std::min(next, *item.expires);
  return next;
}

/// One transaction that brings an open index up to the files.
class updater {
 public:
  updater(const repo_ref& repo, const database& index)
      : repo_{repo}, index_{index}, entries_{index} {}

  result<index_update> run(const std::optional<strings>& paths) {
    index_.execute("BEGIN IMMEDIATE");
    // Taken before the files are read, so that a change in between shows next time.
    index_.run("UPDATE state SET folders = ?1 WHERE folders != ?1", folders_fingerprint(repo_));
    if (paths)
      plan_paths(*paths);
    else
      plan_everything();
    GITMEM_CHECK(plan_graveyard());

    for (const auto& path : files_)
      GITMEM_CHECK(update_file(path));
    entries_.finish();
    index_update done{.files_read = files_.size()};
    if (!paths)
      done.problems = stored_problems(index_);
    index_.execute("COMMIT");
    GITMEM_CHECK(index_.status());
    return done;
  }

 private:
  void plan_everything() {
    const auto outdated = outdated_files(repo_, index_);
    files_.insert(outdated.begin(), outdated.end());
    plan_hand_edits();
  }

  /// Whether a line counts as edited can depend on the last commit, which changes no stamp.
  void plan_hand_edits() {
    strings edited;
    for (auto rows = index_.query("SELECT DISTINCT path FROM keys JOIN entries USING(row)"
                                  " JOIN files ON number = file WHERE key = ?",
                                  schema::key(schema::key_type::hand_edited));
         rows.next();)
      edited.emplace_back(rows.bytes(0));
    if (edited.empty() || !git())
      return;
    if (const auto head = git()->head(); index_.integer("SELECT head != ? FROM state", head) != 0) {
      files_.insert(edited.begin(), edited.end());
      index_.run("UPDATE state SET head = ?", head);
    }
  }

  void plan_paths(const strings& paths) {
    constexpr std::string_view sidecar = ".umx.json";
    for (auto path : std::set<std::string>{paths.begin(), paths.end()}) {
      if (path.ends_with(sidecar))
        path = path.substr(0, path.size() - sidecar.size()) + ".md";
      if (is_note_file(path) || place_of(repo_.kind, path))
        files_.insert(path);
    }
  }

  result<void> plan_graveyard() {
    const bool known = knows_graveyard(repo_, index_);
    if (known && files_.empty())
      return {};
    const auto time = now();
    if (!known)
      index_.run("UPDATE state SET graveyard = ?, next_expiry = ?", graveyard_fingerprint(repo_),
                 next_expiry(repo_, time).time_since_epoch().count());
    GITMEM_TRY(kept_out_, graveyard::read(repo_, time));
    if (!known)
      for (auto& path : entries_.misjudged_files(kept_out_))
        files_.insert(std::move(path));
    return {};
  }

  result<void> update_file(const std::string& path) {
    index_.run("DELETE FROM problems WHERE path = ?", path);
    const auto stamp = fingerprint_of(repo_, path);
    if (!stamp) {
      entries_.drop(path);
      return index_.status();
    }
    auto items = read_entries(path);
    if (!items)
      report({path, 0, items.error().message});
    entries_.replace(path, *stamp, std::move(items).value_or(std::vector<entry>{}), kept_out_);
    return index_.status();
  }

  result<std::vector<entry>> read_entries(const std::string& path) {
    const auto place = place_of(repo_.kind, path);
    if (!place) {
      GITMEM_TRY(auto item, read_note(repo_, path));
      return std::vector<entry>{std::move(item)};
    }
    const auto committed = [&](const std::string& file) {
      return git() ? git()->committed(file) : "";
    };
    GITMEM_TRY(const auto file, fact_file::read(repo_, *place, committed));
    for (const auto& problem : file.problems())
      report(problem);
    auto facts = file.facts();
    return std::vector<entry>{std::move_iterator{facts.begin()}, std::move_iterator{facts.end()}};
  }

  void report(const unreadable& problem) {
    index_.run("INSERT INTO problems VALUES(?, ?, ?)", problem.file, problem.line, problem.reason);
  }

  /// Opened on first use, since most updates never ask.
  const result<git_repo>& git() {
    if (!git_)
      git_ = git_repo::open(repo_.root);
    return *git_;
  }

  const repo_ref& repo_;
  const database& index_;
  entry_writer entries_;
  graveyard kept_out_;
  std::optional<result<git_repo>> git_;
  std::set<std::string> files_;
};

result<index_update> fill_new_index(const repo_ref& repo, const fs::path& file) {
  GITMEM_TRY(const auto index, database::open(file, database::access::write));
  index.execute(writer_settings);
  index.execute("PRAGMA journal_mode = OFF");
  schema::create(index);
  GITMEM_TRY(auto done, updater{repo, index}.run(std::nullopt));
  GITMEM_CHECK(index.status());
  return done;
}

/// Builds beside the old index, which readers go on using until the new one takes its name.
result<index_update> rebuild(const repo_ref& repo) {
  const auto file = repo.root / config::layout::index;
  const auto aside = repo.root / "local/index.new";
  delete_database(aside);
  auto done = fill_new_index(repo, aside);
  const auto replaced = done ? replace_database(file, aside) : fail(done.error());
  delete_database(aside);
  GITMEM_CHECK(replaced);
  std::error_code absent;
  for (const auto* flag : {schema::damage_flag, schema::scrub_flag})
    fs::remove(repo.root / flag, absent);
  return done;
}

result<index_update> update_in_place(const index_order& order) {
  GITMEM_TRY(const auto index, schema::open(order.repo, database::access::write));
  index.execute(writer_settings);
  const auto flag = order.repo.root / schema::scrub_flag;
  const bool scrubs = stamp_of(flag).has_value();
  GITMEM_TRY(auto done, updater{order.repo, index}.run(scrubs ? std::nullopt : order.paths));
  index.checkpoint();
  if (std::error_code absent; scrubs) {
    GITMEM_CHECK(index.scrub("entry_terms"));
    fs::remove(flag, absent);
  }
  return done;
}

}  // namespace

result<index_update> update_index(const index_order& order) {
  if (!is_folder(order.repo.root))
    return index_update{};
  GITMEM_CHECK(config::check_schema(order.repo));
  GITMEM_TRY(const auto lock, lock_file(order.repo.root / lock_name, std::chrono::minutes{10}));
  if (!order.from_scratch)
    if (auto done = update_in_place(order); done || done.error().code != errc::damaged)
      return done;
  return rebuild(order.repo);
}

}  // namespace gitmem::storage::inline indexer
