#include "storage/indexer/turn_writer.hpp"

#include <fstream>
#include <future>
#include <set>
#include <utility>

#include <zlib.h>

#include "storage/index/fingerprints.hpp"
#include "storage/index/schema.hpp"
#include "storage/index/terms.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::storage::inline indexer {
namespace {

/// A session's row: how far it has been read, and its sums.
struct progress {
  std::int64_t number = 0;
  std::string tool;
  timestamp started;
  session_position read;
  std::int64_t checksum = 0;  ///< Of the bytes that were read.
  std::size_t turns = 0;
  std::size_t terms = 0;
  std::size_t user_terms = 0;
};

/// No file has this checksum, so the next change reads the session from its start.
constexpr std::int64_t not_resumable = -1;

/// Extends a CRC over a range of the file, which has to end with a whole line.
std::int64_t extend_checksum(std::int64_t checksum, const fs::path& path, std::uint64_t from,
                             std::uint64_t to) {
  std::ifstream stream{path, std::ios::binary};
  stream.seekg(static_cast<std::streamoff>(from));
  std::string piece(std::min<std::uint64_t>(to - from, 1 << 16), '\0');
  auto sum = static_cast<uLong>(checksum);
  for (; from < to; from += piece.size()) {
    piece.resize(std::min<std::uint64_t>(to - from, piece.size()));
    if (!stream.read(piece.data(), static_cast<std::streamsize>(piece.size())))
      return not_resumable;
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
  }
  return piece.empty() || piece.ends_with('\n') ? static_cast<std::int64_t>(sum) : not_resumable;
}

std::optional<progress> stored_progress(const database& index, std::string_view id) {
  auto row = index.query(
      "SELECT number, tool, started, bytes, events, checksum, turns, terms, user_terms"
      " FROM sessions WHERE id = ?",
      id);
  if (!row.next())
    return std::nullopt;
  return progress{row.integer(0), std::string{row.bytes(1)},
                  row.time(2),    {row.count(3), row.count(4)},
                  row.integer(5), row.count(6),
                  row.count(7),   row.count(8)};
}

std::string text_of(const event& item) {
  auto text = item.content;
  for (const auto& part : item.paths)
    if (!contains(text, part))
      text += format("\n{}", part);
  return contains(text, item.command) ? text : format("{}\n{}", item.command, text);
}

/// Returns the text's length in terms.
std::size_t spell_terms(std::string_view text, std::string& terms) {
  std::size_t length = 0;
  terms.clear();
  visit_tokens(text, [&](const token& each) {
    terms.append(each.term).push_back(' ');
    if (each.begin == 0 && !each.overlaps && text.substr(each.end).starts_with(": "))
      terms.append(schema::speaker_term(each.term)).push_back(' ');
    length += each.overlaps ? 0 : 1;
  });
  return length;
}

struct turn {
  schema::row_id row = 0;
  timestamp time;
  std::string text;
  std::string terms;
};

/// Inserts one batch of turns while its caller reads the next, since each is half of the work.
/// Nothing else may use the index from the first `add` until `finish`.
class turn_inserter {
 public:
  explicit turn_inserter(const database& index) : index_{index} {}

  void add(turn next) {
    constexpr std::size_t bytes_of_a_batch = std::size_t{256} << 10;
    bytes_ += next.text.size();
    batch_.push_back(std::move(next));
    if (bytes_ < bytes_of_a_batch)
      return;
    bytes_ = 0;
    wait();
    inserting_ =
        std::async(std::launch::async, insert, std::cref(index_), std::exchange(batch_, {}));
  }

  void finish() && {
    wait();
    insert(index_, batch_);
  }

 private:
  static void insert(const database& index, const std::vector<turn>& batch) {
    for (const auto& [row, time, text, terms] : batch) {
      index.run("INSERT INTO turns VALUES(?, ?, ?)", row, time.time_since_epoch().count(),
                blob{schema::pack_text(text)});
      index.run("INSERT INTO turn_terms(rowid, terms) VALUES(?, ?)", row, terms);
    }
  }

  void wait() {
    if (inserting_.valid())
      inserting_.get();
  }

  const database& index_;
  std::vector<turn> batch_;
  std::size_t bytes_ = 0;
  std::future<void> inserting_;
};

void add_turn(std::size_t number, const event& item, progress& session, turn_inserter& turns) {
  turn next{.time = item.time == timestamp{} ? session.started : item.time, .text = text_of(item)};
  const auto length = spell_terms(next.text, next.terms);
  if (length == 0)
    return;
  next.row = schema::turn_row({session.number, number, item.role}, length);
  if (session.started == timestamp{})
    session.started = next.time;
  ++session.turns;
  session.terms += length;
  session.user_terms += item.role == event_role::user ? length : 0;
  turns.add(std::move(next));
}

/// Whether the session has only moved to this archive, so that its turns can stay.
bool follow_into_archive(const database& index, const repo_ref& repo, const session_file& file) {
  const auto stored = file.archived ? stored_progress(index, file.id) : std::nullopt;
  if (!stored ||
      index.integer("SELECT path = ? FROM sessions WHERE id = ?", file.path, file.id) != 0)
    return false;
  const auto end = visit_session(
      repo, file, {.on_event = [](std::size_t, const event&) { return result<void>{}; }});
  if (!end || end->events != stored->read.events)
    return false;
  index.run("UPDATE sessions SET path = ?, fingerprint = ?, checksum = ? WHERE id = ?", file.path,
            fingerprint_of(file), not_resumable, file.id);
  return true;
}

/// A session that has to be read anew is dropped, and has no number yet.
progress resume(const database& index, const repo_ref& repo, const session_file& file) {
  const auto stored = stored_progress(index, file.id);
  if (stored && !file.archived && stored->checksum != not_resumable &&
      stored->checksum == extend_checksum(0, repo.root / file.path, 0, stored->read.offset))
    return *stored;
  drop_session(index, file.id);
  return {};
}

result<void> read_on(const repo_ref& repo, const session_file& file, progress& session,
                     turn_inserter& turns) {
  const session_visitor visitor{[&](session_meta meta) {
                                  session.tool = std::move(meta.tool);
                                  session.started = meta.started;
                                },
                                [&](std::size_t number, const event& item) -> result<void> {
                                  add_turn(number, item, session, turns);
                                  return {};
                                }};
  const auto reached = visit_session(repo, file, visitor, session.read);
  session.checksum = reached && !file.archived
                         ? extend_checksum(session.checksum, repo.root / file.path,
                                           session.read.offset, reached->offset)
                         : not_resumable;
  session.read = reached.value_or(session_position{});
  GITMEM_CHECK(reached);
  return {};
}

void store_progress(const database& index, const session_file& file, const progress& session) {
  index.run("INSERT OR REPLACE INTO sessions VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            session.number, file.id, file.path, fingerprint_of(file), session.tool,
            session.started.time_since_epoch().count(), session.read.offset, session.checksum,
            session.read.events, session.turns, session.terms, session.user_terms);
}

}  // namespace

std::vector<unreadable> index_sessions(const database& index, const repo_ref& repo,
                                       std::span<const session_file> files) {
  std::vector<std::pair<const session_file*, progress>> sessions;
  for (std::set<std::string_view> ids; const auto& file : files)
    if (ids.insert(file.id).second && !follow_into_archive(index, repo, file))
      sessions.emplace_back(&file, resume(index, repo, file));
  auto last_number = index.integer("SELECT max(number) FROM sessions");

  std::vector<unreadable> problems;
  turn_inserter turns{index};
  for (auto& [file, session] : sessions) {
    if (session.number == 0)
      session.number = ++last_number;
    if (const auto read = read_on(repo, *file, session, turns); !read)
      problems.push_back({file->path, 0, read.error().message});
  }
  std::move(turns).finish();

  for (const auto& [file, session] : sessions)
    store_progress(index, *file, session);
  return problems;
}

void drop_session(const database& index, std::string_view id) {
  const auto number = index.integer("SELECT number FROM sessions WHERE id = ?", id);
  if (number == 0)
    return;
  const auto from = schema::first_row(number);
  const auto to = schema::first_row(number + 1);
  std::string terms;
  for (auto turns = index.query("SELECT row, text FROM turns WHERE row >= ? AND row < ?", from, to);
       turns.next();) {
    spell_terms(schema::unpack_text(turns.bytes(1)), terms);
    index.run("INSERT INTO turn_terms(turn_terms, rowid, terms) VALUES('delete', ?, ?)",
              turns.integer(0), terms);
  }
  index.run("DELETE FROM turns WHERE row >= ? AND row < ?", from, to);
  index.run("DELETE FROM sessions WHERE number = ?", number);
}

}  // namespace gitmem::storage::inline indexer
