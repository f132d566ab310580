#include "storage/code_index/derived_database.hpp"
#include "storage/code_index/history_index.hpp"
#include "storage/code_index/history_schema.hpp"
#include "storage/index/sqlite.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::storage::inline code_index {
namespace {

void add_terms(const database& sql, std::string_view insert, const searchable& texts,
               std::int64_t number) {
  sql.run(insert, number, spelt_as_terms(texts.title), spelt_as_terms(texts.names),
          spelt_as_terms(texts.body));
}

}  // namespace

result<history_writer> history_writer::open(const repo_ref& repo, bool afresh) {
  GITMEM_TRY(auto lock, lock_file(repo.root / "local/history.lock", std::chrono::minutes{10}));
  const auto file = repo.root / history_schema::file;
  if (!afresh)
    if (auto sql = open_derived(file);
        sql && sql->integer("PRAGMA user_version") == history_schema::version)
      return history_writer{std::move(*sql), std::move(lock)};
  delete_database(file);
  GITMEM_TRY(auto sql, open_derived(file));
  sql.execute(history_schema::lasting_tables);
  sql.execute(history_schema::derived_tables);
  sql.execute(format("PRAGMA user_version = {}", history_schema::version).c_str());
  return history_writer{std::move(sql), std::move(lock)};
}

result<void> history_writer::save() const {
  sql().execute("COMMIT");
  sql().checkpoint();
  sql().execute("BEGIN IMMEDIATE");
  return status();
}

void history_writer::reset(std::string_view fingerprint) const {
  sql().execute(history_schema::derived_tables);
  sql().run("UPDATE sources SET tips = ''");
  sql().run("UPDATE state SET fingerprint = ?", fingerprint);
}

void history_writer::put_source(std::string_view repo, const history_source& source) const {
  sql().run("INSERT OR REPLACE INTO sources VALUES(?, ?, ?, ?)", repo, join(source.tips, "\n"),
            source.depth, source.ingested.time_since_epoch().count());
}

void history_writer::drop_source(std::string_view repo) const {
  for (const auto& commit : commits({.repo = std::string{repo}, .with_doubles = true}))
    drop(commit);
  for (const auto& [path, version] : file_versions(repo))
    drop_file(repo, path);
  sql().run("DELETE FROM sources WHERE repo = ?", repo);
}

void history_writer::put_named(std::string_view repo, std::string_view hash,
                               named_commit how) const {
  sql().run("INSERT OR REPLACE INTO named VALUES(?, ?, ?, ?)", repo, hash, how.forced, how.pinned);
}

void history_writer::add(project_commit& commit) const {
  sql().run("INSERT INTO commits VALUES(NULL, ?, ?, '', 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            commit.hash, commit.repo, commit.skipped, commit.feature,
            static_cast<std::int64_t>(commit.category), static_cast<std::int64_t>(commit.kind),
            commit.authored.time_since_epoch().count(), commit.committed.time_since_epoch().count(),
            commit.parents, commit.author, commit.subject, join(commit.entities, "\n"),
            commit.body);
  commit.number = sql().integer("SELECT last_insert_rowid()");
  for (const auto& file : commit.files)
    sql().run("INSERT OR IGNORE INTO changes VALUES(?, ?, ?, ?)", commit.number, file.path,
              static_cast<std::int64_t>(file.how), file.content);
  add_terms(sql(), "INSERT INTO commit_terms(rowid, title, names, body) VALUES(?, ?, ?, ?)",
            searchable_of(commit), commit.number);
}

void history_writer::drop(const project_commit& commit) const {
  for (const auto* statement :
       {"DELETE FROM commits WHERE number = ?", "DELETE FROM changes WHERE number = ?",
        "DELETE FROM undoings WHERE target = ?1 OR undoer = ?1",
        "DELETE FROM commit_terms WHERE rowid = ?"})
    sql().run(statement, commit.number);
  sql().run("DELETE FROM named WHERE repo = ? AND hash = ?", commit.repo, commit.hash);
}

void history_writer::note_rewrite(std::string_view before, std::string_view after) const {
  sql().run("UPDATE rewrites SET new = ?2 WHERE new = ?1", before, after);
  sql().run("INSERT OR REPLACE INTO rewrites VALUES(?, ?)", before, after);
}

void history_writer::note_undoing(const project_commit& target, const project_commit& by,
                                  undoing how) const {
  sql().run("INSERT OR IGNORE INTO undoings VALUES(?, ?, ?)", target.number, by.number,
            static_cast<std::int64_t>(how));
}

void history_writer::clear_branches(std::string_view repo) const {
  sql().run("UPDATE commits SET branch = '', is_double = 0 WHERE branch != '' AND repo = ?", repo);
}

void history_writer::place_on_branch(const project_commit& commit, bool is_double) const {
  sql().run("UPDATE commits SET branch = ?, is_double = ? WHERE number = ?", commit.branch,
            is_double, commit.number);
}

void history_writer::put_file(const project_file& file, std::string_view version) const {
  drop_file(file.repo, file.path);
  sql().run("INSERT INTO files VALUES(NULL, ?, ?, ?, ?, ?, ?)", file.repo, file.path, version,
            file.purpose, join(file.names, "\n"), file.text);
  add_terms(sql(), "INSERT INTO file_terms(rowid, title, names, body) VALUES(?, ?, ?, ?)",
            searchable_of(file), sql().integer("SELECT last_insert_rowid()"));
}

void history_writer::drop_file(std::string_view repo, std::string_view path) const {
  const auto number =
      sql().integer("SELECT number FROM files WHERE repo = ? AND path = ?", repo, path);
  if (number == 0)
    return;
  sql().run("DELETE FROM files WHERE number = ?", number);
  sql().run("DELETE FROM file_terms WHERE rowid = ?", number);
}

}  // namespace gitmem::storage::inline code_index
