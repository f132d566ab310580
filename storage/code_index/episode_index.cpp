#include "storage/code_index/episode_index.hpp"

#include "storage/code_index/derived_database.hpp"
#include "storage/index/sqlite.hpp"
#include "storage/os/bytes.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::storage::inline code_index {
namespace {

/// It changes with the tables, with `episode`, and with how episodes are derived.
constexpr int episodes_version = 6;
constexpr std::size_t digits_of_a_commit = 7;

// A key is a letter for its kind and then a path, an error's key or the start of a commit's hash.
constexpr auto episode_tables = R"(
CREATE TABLE sessions(id TEXT PRIMARY KEY, fingerprint, seal) WITHOUT ROWID;
CREATE TABLE episodes(number INTEGER PRIMARY KEY, id, session, agent, branch, headless, ended,
  first_event, body);
CREATE INDEX episodes_by_session ON episodes(session, first_event);
CREATE INDEX episodes_by_age ON episodes(ended);
CREATE TABLE keys(key TEXT, number INTEGER, PRIMARY KEY(key, number)) WITHOUT ROWID;
CREATE VIRTUAL TABLE terms USING fts5(title, request, result, tokenize="ascii tokenchars '+#'");
)";

std::string commit_key(std::string_view hash) {
  return format("c{}", hash.substr(0, digits_of_a_commit));
}

strings keys_of(const episode& item) {
  strings keys;
  for (const auto& path : item.edited)
    add_once(keys, "f" + path);
  for (const auto& failed : item.errors)
    add_once(keys, "e" + failed.key);
  for (const auto& made : item.commits)
    add_once(keys, commit_key(made.hash));
  return keys;
}

std::string result_text(const episode& item) {
  strings parts{item.outcome, item.cause};
  for (const auto& made : item.commits)
    parts.push_back(made.subject);
  for (const auto& choice : item.decisions)
    parts.insert(parts.end(), {choice.question, choice.answer});
  for (const auto& failed : item.errors)
    parts.push_back(failed.line);
  append_all(parts, item.edited);
  return join(parts, "\n");
}

episode unpack_episode(const database& sql, std::string_view body) {
  bytes::reader packed{body};
  auto item = packed.made<episode>();
  if (!packed.read_whole())
    sql.mark_damaged("an episode does not unpack");
  return item;
}

bool is_of_this_version(const result<database>& sql) {
  return sql && sql->integer("PRAGMA user_version") == episodes_version;
}

}  // namespace

std::string searched_text_of(const episode& item) {
  return format("{}\n{}\n{}", item.title, item.request, result_text(item));
}

std::optional<episode_index> episode_index::open(const repo_ref& repo) {
  const auto file = repo.root / episodes_file;
  if (!stamp_of(file) || stamp_of(repo.root / episodes_scrub_flag))
    return std::nullopt;
  auto sql = database::open(file, database::access::read);
  if (!is_of_this_version(sql))
    return std::nullopt;
  sql->execute("BEGIN");
  return episode_index{std::move(*sql)};
}

std::vector<episode> episode_index::find(const episode_query& query) const {
  std::string text = "SELECT body FROM episodes WHERE ended BETWEEN ?1 AND ?2";
  const auto require = [&](bool wanted, std::string_view condition) {
    if (wanted)
      text += format(" AND {}", condition);
  };
  const auto key = query.error ? "e" + *query.error : query.commit ? commit_key(*query.commit) : "";
  require(query.id.has_value(), "instr(id, upper(?3))");
  require(query.session.has_value(), "session = ?4");
  require(query.agent.has_value(), "agent = ?5");
  require(query.branch.has_value(), "branch = ?6");
  require(query.may_be_on.has_value(), "branch IN (?10, '', 'HEAD')");
  require(!query.with_headless, "NOT headless");
  require(!key.empty(), "number IN (SELECT number FROM keys WHERE key = ?7)");
  require(query.edited.has_value(),
          "number IN (SELECT number FROM keys WHERE key = ?8"
          " OR (key > ?8 || '/' AND key < ?8 || '0'))");
  std::vector<episode> found;
  for (auto rows = sql_.query(text + " ORDER BY ended DESC, number DESC LIMIT ?9",
                              query.since.time_since_epoch().count(),
                              query.until.time_since_epoch().count(), query.id.value_or(""),
                              query.session.value_or(""), query.agent.value_or(""),
                              query.branch.value_or(""), key, "f" + query.edited.value_or(""),
                              query.limit, query.may_be_on.value_or(""));
       rows.next();)
    found.push_back(unpack_episode(sql_, rows.bytes(0)));
  return found;
}

std::vector<scored_episode> episode_index::best(const strings& terms, timestamp until,
                                                std::size_t limit) const {
  std::vector<scored_episode> found;
  if (terms.empty())
    return found;
  for (auto rows = sql_.query(
           "SELECT body, score FROM (SELECT number, -bm25(terms, 3, 1, 1) AS score FROM terms"
           " CROSS JOIN episodes ON number = terms.rowid WHERE terms MATCH ? AND ended <= ?"
           " ORDER BY score DESC LIMIT ?) CROSS JOIN episodes USING(number) ORDER BY score DESC",
           any_of_terms(terms), until.time_since_epoch().count(), limit);
       rows.next();)
    found.push_back({unpack_episode(sql_, rows.bytes(0)), rows.real(1)});
  return found;
}

std::size_t episode_index::count() const {
  return static_cast<std::size_t>(sql_.integer("SELECT count(*) FROM episodes"));
}

std::size_t episode_index::holders(std::string_view term) const {
  return static_cast<std::size_t>(
      sql_.integer("SELECT count(*) FROM terms(?)", any_of_terms({std::string{term}})));
}

std::map<std::string, std::int64_t> episode_index::fingerprints() const {
  std::map<std::string, std::int64_t> found;
  for (auto rows = sql_.query("SELECT id, fingerprint FROM sessions"); rows.next();)
    found.emplace(rows.bytes(0), rows.integer(1));
  return found;
}

session_progress episode_index::progress_of(std::string_view session) const {
  session_progress found;
  if (auto row = sql_.query("SELECT fingerprint, seal FROM sessions WHERE id = ?", session);
      row.next())
    found = {row.integer(0), std::string{row.bytes(1)}};
  for (auto rows = sql_.query(
           "SELECT body FROM episodes WHERE session = ? ORDER BY first_event DESC LIMIT 2",
           session);
       rows.next();)
    found.last.push_back(unpack_episode(sql_, rows.bytes(0)));
  return found;
}

result<episode_writer> episode_writer::open(const repo_ref& repo, bool afresh) {
  GITMEM_TRY(auto lock, lock_file(repo.root / "local/episodes.lock", std::chrono::minutes{10}));
  const auto file = repo.root / episodes_file;
  if (!afresh)
    if (auto sql = open_derived(file); is_of_this_version(sql))
      return episode_writer{std::move(*sql), std::move(lock), repo};
  delete_database(file);
  GITMEM_TRY(auto sql, open_derived(file));
  sql.execute(episode_tables);
  sql.execute(format("PRAGMA user_version = {}", episodes_version).c_str());
  return episode_writer{std::move(sql), std::move(lock), repo};
}

void episode_writer::put(const derived_episodes& derived) const {
  const auto& [session, fingerprint, seal, from_event, episodes] = derived;
  drop(session, from_event);
  sql().run("INSERT INTO sessions VALUES(?, ?, ?)", session, fingerprint, seal);
  for (const auto& item : episodes) {
    bytes::writer body;
    body.put(item);
    sql().run("INSERT INTO episodes VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?)", item.id, session,
              item.agent, item.branch, std::int64_t{item.headless},
              item.ended.time_since_epoch().count(), item.first_event, blob{body.written});
    const auto number = sql().integer("SELECT last_insert_rowid()");
    for (const auto& key : keys_of(item))
      sql().run("INSERT INTO keys VALUES(?, ?)", key, number);
    sql().run("INSERT INTO terms(rowid, title, request, result) VALUES(?, ?, ?, ?)", number,
              spelt_as_terms(item.title), spelt_as_terms(item.request),
              spelt_as_terms(result_text(item)));
  }
}

void episode_writer::drop(std::string_view session, std::size_t from_event) const {
  for (auto rows =
           sql().query("SELECT number, body FROM episodes WHERE session = ? AND first_event >= ?",
                       session, from_event);
       rows.next();) {
    for (const auto& key : keys_of(unpack_episode(sql(), rows.bytes(1))))
      sql().run("DELETE FROM keys WHERE key = ? AND number = ?", key, rows.integer(0));
    sql().run("DELETE FROM terms WHERE rowid = ?", rows.integer(0));
  }
  sql().run("DELETE FROM episodes WHERE session = ? AND first_event >= ?", session, from_event);
  sql().run("DELETE FROM sessions WHERE id = ?", session);
}

result<void> episode_writer::save() const {
  sql().execute("COMMIT");
  sql().checkpoint();
  if (std::error_code absent; is_to_be_scrubbed_) {
    GITMEM_CHECK(sql().scrub("terms"));
    fs::remove(scrub_flag_, absent);
  }
  return status();
}

}  // namespace gitmem::storage::inline code_index
