#include "storage/code_index/history_index.hpp"

#include "storage/code_index/derived_database.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/code_index/history_schema.hpp"

namespace gitmem::storage::inline code_index {
namespace {

/// A commit that touches more is about none of its files in particular.
constexpr std::size_t most_searched_paths = 24;

strings lines_in(const database::rows& row, int column) {
  const auto lines = lines_of(row.bytes(column));
  return {lines.begin(), lines.end()};
}

strings first_column(database::rows rows) {
  strings texts;
  while (rows.next())
    texts.emplace_back(rows.bytes(0));
  return texts;
}

std::string_view terms_table(history_corpus where) {
  return where == history_corpus::commits ? "commit_terms" : "file_terms";
}

/// Only what is set becomes a condition, so that SQLite can choose an index for it.
database::rows select_commits(const database& sql, std::string_view columns,
                              const commit_query& query) {
  auto text = format("SELECT {} FROM commits WHERE ?7", columns);
  const auto require = [&](bool wanted, std::string_view condition) {
    if (wanted)
      text += format(" AND {}", condition);
  };
  require(query.repo.has_value(), "repo = ?1");
  require(query.hash.has_value(), "hash >= ?2 AND hash < ?2 || 'g'");
  require(query.path.has_value(),
          "number IN (SELECT number FROM changes WHERE path = ?3"
          " OR (path > ?3 || '/' AND path < ?3 || '0'))");
  require(query.subject.has_value(), "subject = ?4");
  require(query.authored_from.has_value(), "authored >= ?5");
  require(query.authored_until.has_value(), "authored <= ?6");
  require(query.skipped.has_value(), query.skipped == true ? "skipped != ''" : "skipped = ''");
  require(query.features, "feature != ''");
  require(query.reverts, format("category = {}", static_cast<int>(commit_category::revert)));
  require(!query.with_doubles, "NOT is_double");
  return sql.query(text + " ORDER BY committed DESC, number DESC LIMIT ?7", query.repo.value_or(""),
                   query.hash.value_or(""), query.path.value_or(""), query.subject.value_or(""),
                   query.authored_from.value_or(timestamp{}).time_since_epoch().count(),
                   query.authored_until.value_or(timestamp{}).time_since_epoch().count(),
                   query.limit);
}

project_commit read_commit(const database& sql, std::int64_t number) {
  auto row = sql.query(
      "SELECT hash, author, authored, committed, subject, body, parents, category, kind, entities,"
      " feature, skipped, repo, branch FROM commits WHERE number = ?",
      number);
  if (!row.next())
    return {};
  project_commit commit{.hash = std::string{row.bytes(0)},
                        .author = std::string{row.bytes(1)},
                        .authored = row.time(2),
                        .committed = row.time(3),
                        .subject = std::string{row.bytes(4)},
                        .body = std::string{row.bytes(5)},
                        .parents = row.count(6),
                        .category = static_cast<commit_category>(row.integer(7)),
                        .kind = static_cast<observation>(row.integer(8)),
                        .entities = lines_in(row, 9),
                        .feature = std::string{row.bytes(10)},
                        .skipped = std::string{row.bytes(11)},
                        .repo = std::string{row.bytes(12)},
                        .branch = std::string{row.bytes(13)},
                        .number = number};
  for (auto files = sql.query("SELECT path, how, content FROM changes WHERE number = ?", number);
       files.next();)
    commit.files.push_back({std::string{files.bytes(0)}, static_cast<file_change>(files.integer(1)),
                            files.integer(2)});
  return commit;
}

std::vector<project_file> files_in(database::rows rows) {
  std::vector<project_file> files;
  while (rows.next())
    files.push_back({std::string{rows.bytes(0)}, std::string{rows.bytes(1)}, lines_in(rows, 2),
                     std::string{rows.bytes(3)}, std::string{rows.bytes(4)}, rows.integer(5)});
  return files;
}

}  // namespace

searchable searchable_of(const project_commit& commit) {
  searchable texts{commit.subject, join(commit.entities, " "), commit.body};
  texts.body += format("\n{}", commit.author);
  for (std::size_t n = 0; n < std::min(commit.files.size(), most_searched_paths); ++n)
    texts.body += format("\n{}", commit.files[n].path);
  return texts;
}

searchable searchable_of(const project_file& file) {
  const fs::path path{file.path};
  return {format("{}\n{}", path.filename().native(), file.purpose),
          format("{}\n{}", path.parent_path().native(), join(file.names, "\n")), file.text};
}

bool has_history(const repo_ref& repo) {
  return stamp_of(repo.root / history_schema::file) || stamp_of(repo.root / episodes_file);
}

result<history_index> history_index::open(const repo_ref& repo) {
  if (const auto file = repo.root / history_schema::file; stamp_of(file)) {
    auto stored = database::open(file, database::access::read);
    if (stored && stored->integer("PRAGMA user_version") == history_schema::version) {
      stored->execute("BEGIN");
      return history_index{std::move(*stored), true};
    }
  }
  return history_index{database::empty(), false};
}

std::string history_index::fingerprint() const {
  return join(first_column(sql_.query("SELECT fingerprint FROM state")), "");
}

std::map<std::string, history_source> history_index::sources() const {
  std::map<std::string, history_source> found;
  for (auto rows = sql_.query("SELECT repo, tips, depth, ingested FROM sources"); rows.next();)
    found[std::string{rows.bytes(0)}] = {lines_in(rows, 1), rows.count(2), rows.time(3)};
  return found;
}

std::map<std::string, named_commit> history_index::named(std::string_view repo) const {
  std::map<std::string, named_commit> found;
  for (auto rows = sql_.query("SELECT hash, forced, pinned FROM named WHERE repo = ?", repo);
       rows.next();)
    found[std::string{rows.bytes(0)}] = {rows.integer(1) != 0, rows.integer(2) != 0};
  return found;
}

strings history_index::hashes(std::string_view repo) const {
  return first_column(sql_.query("SELECT hash FROM commits WHERE repo = ? ORDER BY hash", repo));
}

std::vector<project_commit> history_index::commits_at(database::rows numbers) const {
  std::vector<project_commit> found;
  while (numbers.next())
    found.push_back(read_commit(sql_, numbers.integer(0)));
  return found;
}

std::vector<project_commit> history_index::commits(const commit_query& query) const {
  return commits_at(select_commits(sql_, "number", query));
}

std::optional<project_commit> history_index::first(commit_query query) const {
  query.limit = 1;
  auto found = commits(query);
  return found.empty() ? std::nullopt : std::optional{std::move(found.front())};
}

std::size_t history_index::count(const commit_query& query) const {
  auto rows = select_commits(sql_, "count(*)", query);
  return rows.next() ? rows.count(0) : 0;
}

std::optional<project_commit> history_index::find(std::string_view hash) const {
  if (auto found = first({.hash = std::string{hash}}))
    return found;
  for (const auto& successor : first_column(
           sql_.query("SELECT new FROM rewrites WHERE old >= ?1 AND old < ?1 || 'g'", hash)))
    if (auto found = first({.hash = successor}))
      return found;
  return first({.hash = std::string{hash}, .with_doubles = true});
}

strings history_index::former_hashes(std::string_view hash) const {
  return first_column(sql_.query("SELECT old FROM rewrites WHERE new = ? AND old != new", hash));
}

std::vector<project_commit> history_index::undoers(const project_commit& commit,
                                                   undoing how) const {
  return commits_at(sql_.query("SELECT undoer FROM undoings WHERE target = ? AND how = ?",
                               commit.number, static_cast<std::int64_t>(how)));
}

std::vector<project_commit> history_index::reverted_by(const project_commit& revert) const {
  return commits_at(sql_.query("SELECT target FROM undoings WHERE undoer = ? AND how = ?",
                               revert.number, static_cast<std::int64_t>(undoing::reverted)));
}

bool history_index::checkout_has(std::string_view repo, const changed_file& change,
                                 timestamp since) const {
  return sql_.integer(
             "SELECT 1 FROM changes CROSS JOIN commits USING(number) WHERE path = ? AND content = ?"
             " AND (how = 2) = (? = 2) AND repo = ? AND branch = '' AND committed >= ?",
             change.path, change.content, static_cast<std::int64_t>(change.how), repo,
             since.time_since_epoch().count()) != 0;
}

std::vector<project_file> history_index::files() const {
  return files_in(
      sql_.query("SELECT path, purpose, names, '', repo, number FROM files ORDER BY repo, path"));
}

std::string history_index::purpose_of(std::string_view path) const {
  return join(
      first_column(sql_.query("SELECT purpose FROM files WHERE repo = '' AND path = ?", path)), "");
}

std::size_t history_index::file_count() const {
  return static_cast<std::size_t>(sql_.integer("SELECT count(*) FROM files"));
}

std::map<std::string, std::string> history_index::file_versions(std::string_view repo) const {
  std::map<std::string, std::string> versions;
  for (auto rows = sql_.query("SELECT path, version FROM files WHERE repo = ?", repo); rows.next();)
    versions.emplace(rows.bytes(0), rows.bytes(1));
  return versions;
}

std::vector<std::pair<std::int64_t, std::string>> history_index::versions(history_corpus where,
                                                                          std::size_t limit) const {
  std::vector<std::pair<std::int64_t, std::string>> found;
  for (auto rows = where == history_corpus::commits
                       ? select_commits(sql_, "number, hash", {.skipped = false, .limit = limit})
                       : sql_.query("SELECT number, path || ' ' || version FROM files"
                                    " ORDER BY number DESC LIMIT ?",
                                    limit);
       rows.next();)
    found.emplace_back(rows.integer(0), rows.bytes(1));
  return found;
}

project_file history_index::file_at(std::int64_t number) const {
  auto found = files_in(sql_.query(
      "SELECT path, purpose, names, text, repo, number FROM files WHERE number = ?", number));
  return found.empty() ? project_file{} : std::move(found.front());
}

project_commit history_index::commit_at(std::int64_t number) const {
  return read_commit(sql_, number);
}

std::size_t history_index::holders(history_corpus where, std::string_view term) const {
  return static_cast<std::size_t>(sql_.integer(
      format("SELECT count(*) FROM {}(?)", terms_table(where)), any_of_terms({std::string{term}})));
}

strings history_index::terms_starting(history_corpus where, std::string_view start,
                                      std::size_t limit) const {
  sql_.execute(format("CREATE VIRTUAL TABLE IF NOT EXISTS temp.all_{0}"
                      " USING fts5vocab(main, {0}, row)",
                      terms_table(where))
                   .c_str());
  return first_column(
      sql_.query(format("SELECT term FROM all_{} WHERE term > ?1 AND term < ?1 || '~'"
                        " ORDER BY doc DESC LIMIT ?2",
                        terms_table(where)),
                 start, limit));
}

std::vector<project_commit> history_index::best_commits(const strings& terms,
                                                        std::size_t limit) const {
  if (terms.empty())
    return {};
  return commits_at(
      sql_.query("SELECT number FROM commit_terms CROSS JOIN commits ON number = commit_terms.rowid"
                 " WHERE commit_terms MATCH ? AND NOT is_double"
                 " ORDER BY bm25(commit_terms, 4, 2, 1) * iif(skipped = '', 2, 1), committed DESC"
                 " LIMIT ?",
                 any_of_terms(terms), limit));
}

std::vector<scored_paths> history_index::paths_of_best_commits(const strings& terms,
                                                               std::size_t limit) const {
  if (terms.empty())
    return {};
  return paths_of_commits(sql_.query(
      "SELECT number, -bm25(commit_terms, 4, 2, 1) AS score FROM commit_terms CROSS JOIN commits"
      " ON number = commit_terms.rowid WHERE commit_terms MATCH ? AND repo = '' AND skipped = ''"
      " AND NOT is_double ORDER BY score DESC LIMIT ?",
      any_of_terms(terms), limit));
}

std::vector<scored_paths> history_index::paths_of_latest_commits(std::size_t limit) const {
  return paths_of_commits(
      sql_.query("SELECT number, 0 FROM commits WHERE repo = '' AND branch = '' AND parents < 2"
                 " ORDER BY authored DESC LIMIT ?",
                 limit));
}

std::vector<scored_paths> history_index::paths_of_commits(database::rows rows) const {
  std::vector<scored_paths> found;
  while (rows.next())
    found.push_back(
        {first_column(sql_.query("SELECT path FROM changes WHERE number = ?", rows.integer(0))),
         rows.real(1)});
  return found;
}

std::vector<scored_paths> history_index::paths_of_best_files(const strings& terms,
                                                             std::size_t limit) const {
  std::vector<scored_paths> found;
  if (terms.empty())
    return found;
  for (auto rows = sql_.query(
           "SELECT path, score FROM (SELECT rowid AS number, -bm25(file_terms, 4, 2, 1) AS score"
           " FROM file_terms(?) ORDER BY score DESC LIMIT ?) CROSS JOIN files USING(number)"
           " WHERE repo = '' ORDER BY score DESC",
           any_of_terms(terms), limit);
       rows.next();)
    found.push_back({{std::string{rows.bytes(0)}}, rows.real(1)});
  return found;
}

std::vector<project_file> history_index::best_files(const strings& terms, std::size_t limit) const {
  if (terms.empty())
    return {};
  return files_in(sql_.query(
      "SELECT path, purpose, names, text, repo, number FROM files WHERE number IN (SELECT rowid"
      " FROM file_terms(?) ORDER BY bm25(file_terms, 4, 2, 1) LIMIT ?)",
      any_of_terms(terms), limit));
}

}  // namespace gitmem::storage::inline code_index
