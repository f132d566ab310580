#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string_view>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

struct sqlite3_stmt;

/// A small wrapper of SQLite's connections and statements.
namespace gitmem::storage::inline index {

/// Bytes to be stored as a blob, not as text.
struct blob {
  std::string_view bytes;
};

/// An SQLite connection for one thread at a time. Like a stream it remembers its first failure,
/// after which statements do nothing and yield no rows: ask `status` once the work is done.
class database {
  struct connection;

 public:
  /// `visit` reads a database that is another program's, and no index of ours.
  enum class access { read, write, visit };

  /// The rows of one run of a statement. Only one may be open for the same SQL.
  class rows {
   public:
    bool next();
    std::int64_t integer(int column) const;
    double real(int column) const;
    std::size_t count(int column) const { return static_cast<std::size_t>(integer(column)); }
    timestamp time(int column) const { return timestamp{timestamp::duration{integer(column)}}; }
    /// Text or a blob, valid until the next row.
    std::string_view bytes(int column) const;

   private:
    friend class database;

    rows(connection& owner, sqlite3_stmt* statement);
    void bind(int place, std::int64_t value);
    void bind(int place, std::string_view text);
    void bind(int place, blob value);
    void bind(int place, std::unsigned_integral auto value) {
      bind(place, static_cast<std::int64_t>(value));
    }

    connection* owner_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  /// Full-text tables gain the function `occurrences(table)`: how often a row matches.
  static result<database> open(const fs::path& file, access mode);

  /// Stands in for a file that is not there: every query yields no rows.
  static database empty();

  void execute(const char* script) const;

  /// Prepares each SQL text once.
  template <class... Values>
  rows query(std::string_view sql, const Values&... values) const {
    auto found = prepare(sql);
    [[maybe_unused]] int place = 0;
    (found.bind(++place, values), ...);
    return found;
  }
  template <class... Values>
  void run(std::string_view sql, const Values&... values) const {
    query(sql, values...).next();
  }
  /// The first column of the first row, or 0.
  template <class... Values>
  std::int64_t integer(std::string_view sql, const Values&... values) const {
    auto found = query(sql, values...);
    return found.next() ? found.integer(0) : 0;
  }

  /// Moves the write-ahead log into the file and empties it, as far as readers allow right now.
  void checkpoint() const;
  /// Replaces the file by a copy that has nothing of deleted rows. It is this connection's last
  /// use.
  result<void> scrub(std::string_view full_text_table) const;
  /// For damage that SQLite cannot see, such as a blob that does not unpack.
  void mark_damaged(std::string_view reason) const;
  result<void> status() const;

 private:
  rows prepare(std::string_view sql) const;

  std::shared_ptr<connection> connection_;
};

/// Deletes an SQLite file with its write-ahead log.
inline void delete_database(const fs::path& file) {
  std::error_code ignored;
  for (const auto* suffix : {"-wal", "-shm", ""})
    fs::remove(file.native() + suffix, ignored);
}

/// Readers go on using the old file until they open it again.
result<void> replace_database(const fs::path& file, const fs::path& replacement);

}  // namespace gitmem::storage::inline index
