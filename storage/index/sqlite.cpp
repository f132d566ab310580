#include "storage/index/sqlite.hpp"

#include <map>
#include <optional>

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include "storage/index/brief_reading.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::storage::inline index {
namespace {

/// With a write-ahead log, only another process's start-up can make a connection wait.
constexpr int patience_ms = 1000;

/// A brief reader is gone long before this.
constexpr std::chrono::milliseconds patience_with_brief_readers{50};

bool reads_briefly = false;

fs::path log_of(const fs::path& file) {
  return file.native() + "-wal";
}

/// With an empty log the file holds everything, and only a checkpoint would change it. Returns the
/// lock that keeps checkpoints away.
descriptor hold_still(const fs::path& file) {
  descriptor log{::open(log_of(file).c_str(), O_RDONLY | O_CLOEXEC)};
  const bool is_still =
      log && ::flock(log.get(), LOCK_SH | LOCK_NB) == 0 && ::lseek(log.get(), 0, SEEK_END) == 0;
  return is_still ? std::move(log) : descriptor{};
}

bool means_damage(int code) {
  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
         code == SQLITE_CONSTRAINT;
}

void count_occurrences(const Fts5ExtensionApi* api, Fts5Context* row, sqlite3_context* out, int,
                       sqlite3_value**) {
  int count = 0;
  int column = 0;
  int offset = 0;
  Fts5PhraseIter at{};
  for (api->xPhraseFirst(row, 0, &at, &column, &offset); column >= 0;
       api->xPhraseNext(row, &at, &column, &offset))
    ++count;
  sqlite3_result_int(out, count);
}

void add_occurrences_function(sqlite3* handle) {
  fts5_api* api = nullptr;
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(handle, "SELECT fts5(?)", -1, &statement, nullptr);
  sqlite3_bind_pointer(statement, 1, static_cast<void*>(&api), "fts5_api_ptr", nullptr);
  sqlite3_step(statement);
  sqlite3_finalize(statement);
  if (api != nullptr)
    api->xCreateFunction(api, "occurrences", nullptr, count_occurrences, nullptr);
}

}  // namespace

struct database::connection {
  using owned_statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  fs::path file;
  access mode = access::read;
  descriptor held_still;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle{nullptr, sqlite3_close_v2};
  std::map<std::string, owned_statement, std::less<>> statements;
  std::optional<error> failure;

  void record(errc code, std::string_view reason) {
    if (failure)
      return;
    if (mode == access::visit)
      failure = error{errc::invalid, format("cannot read {}: {}", file.string(), reason)};
    else
      failure = error{code, format("cannot use the index {}: {}{}", file.string(), reason,
                                   code == errc::damaged ? "; run `gitmem rebuild-index`" : "")};
  }
  int check(int code) {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
      record(means_damage(code) ? errc::damaged : errc::io, sqlite3_errmsg(handle.get()));
    return code;
  }
};

void read_only_briefly() {
  reads_briefly = true;
  sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
}

result<database> database::open(const fs::path& file, access mode) {
  database opened;
  opened.connection_ = std::make_shared<connection>();
  auto& link = *opened.connection_;
  link.file = file;
  link.mode = mode;
  sqlite3* handle = nullptr;
  const int flags =
      mode == access::write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  if (reads_briefly && mode == access::read)
    link.held_still = hold_still(file);
  const int code =
      link.held_still
          ? sqlite3_open_v2(format("file:{}?immutable=1", percent_encoded(file.native())).c_str(),
                            &handle, flags | SQLITE_OPEN_URI, nullptr)
          : sqlite3_open_v2(file.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  link.handle.reset(handle);
  link.check(code);
  GITMEM_CHECK(opened.status());
  sqlite3_busy_timeout(handle, patience_ms);
  // A checkpoint on closing would lock readers out, and delete the log of an index built since.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_wal_autocheckpoint(handle, 0);
  add_occurrences_function(handle);
  return opened;
}

database database::empty() {
  database none;
  none.connection_ = std::make_shared<connection>();
  return none;
}

void database::execute(const char* script) const {
  if (!connection_->failure && connection_->handle)
    connection_->check(sqlite3_exec(connection_->handle.get(), script, nullptr, nullptr, nullptr));
}

void database::checkpoint() const {
  const auto no_brief_readers = lock_file(log_of(connection_->file), patience_with_brief_readers);
  if (!no_brief_readers)
    return;
  auto* handle = connection_->handle.get();
  sqlite3_busy_timeout(handle, 0);
  sqlite3_wal_checkpoint_v2(handle, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(handle, patience_ms);
}

result<void> database::scrub(std::string_view full_text_table) const {
  const auto& file = connection_->file;
  const fs::path copy = file.native() + ".new";
  delete_database(copy);
  // A deleted row's terms stay until the table's segments are merged.
  execute(format("INSERT INTO {0}({0}) VALUES('optimize')", full_text_table).c_str());
  run("VACUUM INTO ?", copy.native());
  GITMEM_CHECK(status());
  return replace_database(file, copy);
}

result<void> replace_database(const fs::path& file, const fs::path& replacement) {
  const auto use_a_log = [](const fs::path& path) {
    return database::open(path, database::access::write).and_then([](const database& opened) {
      opened.execute("PRAGMA journal_mode = WAL; PRAGMA user_version");
      return opened.status();
    });
  };
  GITMEM_CHECK(use_a_log(replacement));
  std::error_code failure;
  for (const auto* suffix : {"-wal", "-shm"})
    fs::remove(file.native() + suffix, failure);
  fs::rename(replacement, file, failure);
  delete_database(replacement);
  if (failure)
    return fail(errc::io, "cannot replace {}: {}", file.string(), failure.message());
  // Opening makes the log's files, which a reader that may not write cannot do.
  return use_a_log(file);
}

void database::mark_damaged(std::string_view reason) const {
  connection_->record(errc::damaged, reason);
}

result<void> database::status() const {
  if (const auto& failure = connection_->failure)
    return fail(*failure);
  return {};
}

database::rows database::prepare(std::string_view sql) const {
  auto& link = *connection_;
  if (link.failure || !link.handle)
    return {link, nullptr};
  auto known = link.statements.find(sql);
  if (known == link.statements.end()) {
    sqlite3_stmt* statement = nullptr;
    link.check(sqlite3_prepare_v2(link.handle.get(), sql.data(), static_cast<int>(sql.size()),
                                  &statement, nullptr));
    known = link.statements.emplace(sql, connection::owned_statement{statement, sqlite3_finalize})
                .first;
  }
  return {link, known->second.get()};
}

database::rows::rows(connection& owner, sqlite3_stmt* statement)
    : owner_{&owner}, statement_{statement, sqlite3_reset} {}

bool database::rows::next() {
  return statement_ && !owner_->failure &&
         owner_->check(sqlite3_step(statement_.get())) == SQLITE_ROW;
}

std::int64_t database::rows::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double database::rows::real(int column) const {
  return sqlite3_column_double(statement_.get(), column);
}

std::string_view database::rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void database::rows::bind(int place, std::int64_t value) {
  if (statement_)
    sqlite3_bind_int64(statement_.get(), place, value);
}

void database::rows::bind(int place, std::string_view text) {
  if (statement_)
    sqlite3_bind_text64(statement_.get(), place, text.empty() ? "" : text.data(), text.size(),
                        SQLITE_TRANSIENT, SQLITE_UTF8);
}

void database::rows::bind(int place, blob value) {
  if (statement_)
    sqlite3_bind_blob64(statement_.get(), place, value.bytes.empty() ? "" : value.bytes.data(),
                        value.bytes.size(), SQLITE_TRANSIENT);
}

}  // namespace gitmem::storage::inline index
