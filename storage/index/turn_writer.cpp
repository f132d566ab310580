#include "storage/index/turn_writer.hpp"

#include <fstream>

#include <zlib.h>

#include "storage/index/fingerprints.hpp"
#include "storage/index/schema.hpp"
#include "storage/index/terms.hpp"
#include "storage/sessions.hpp"

namespace gitmem::storage {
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

void add_turn(const database& index, std::size_t number, const event& item, progress& session) {
  const auto text = text_of(item);
  std::string terms;
  const auto length = spell_terms(text, terms);
  if (length == 0)
    return;
  const auto row = schema::turn_row({session.number, number, item.role}, length);
  const auto time = item.time == timestamp{} ? session.started : item.time;
  index.run("INSERT INTO turns VALUES(?, ?, ?)", row, time.time_since_epoch().count(), text);
  index.run("INSERT INTO turn_terms(rowid, terms) VALUES(?, ?)", row, terms);
  if (session.started == timestamp{})
    session.started = time;
  ++session.turns;
  session.terms += length;
  session.user_terms += item.role == event_role::user ? length : 0;
}

}  // namespace

result<void> index_session(const database& index, const repo_ref& repo, const session_file& file) {
  const auto path = repo.root / file.path;
  auto session = stored_progress(index, file.id).value_or(progress{.checksum = not_resumable});
  if (file.archived || session.checksum == not_resumable ||
      session.checksum != extend_checksum(0, path, 0, session.read.offset)) {
    drop_session(index, file.id);
    session = {.number = index.integer("SELECT max(number) FROM sessions") + 1};
  }

  const session_visitor visitor{[&](session_meta meta) {
                                  session.tool = std::move(meta.tool);
                                  session.started = meta.started;
                                },
                                [&](std::size_t number, const event& item) {
                                  add_turn(index, number, item, session);
                                  return index.status();
                                }};
  const auto reached = visit_session(repo, file, visitor, session.read);
  session.checksum =
      reached && !file.archived
          ? extend_checksum(session.checksum, path, session.read.offset, reached->offset)
          : not_resumable;
  session.read = reached.value_or(session_position{});
  index.run("INSERT OR REPLACE INTO sessions VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            session.number, file.id, file.path, fingerprint_of(file), session.tool,
            session.started.time_since_epoch().count(), session.read.offset, session.checksum,
            session.read.events, session.turns, session.terms, session.user_terms);
  GITMEM_CHECK(reached);
  return {};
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
    spell_terms(turns.bytes(1), terms);
    index.run("INSERT INTO turn_terms(turn_terms, rowid, terms) VALUES('delete', ?, ?)",
              turns.integer(0), terms);
  }
  index.run("DELETE FROM turns WHERE row >= ? AND row < ?", from, to);
  index.run("DELETE FROM sessions WHERE number = ?", number);
}

}  // namespace gitmem::storage
