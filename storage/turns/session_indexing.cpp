#include "storage/turns/session_indexing.hpp"

#include <fstream>

#include <zlib.h>

#include "storage/index/terms.hpp"
#include "storage/turns/turn_row.hpp"

namespace gitmem::storage::inline turns {
namespace {

/// Extends a CRC over a range of the file. Nothing unless that ends with a whole line.
std::optional<std::uint32_t> extend_checksum(uLong sum, const fs::path& path, std::uint64_t from,
                                             std::uint64_t to) {
  std::ifstream stream{path, std::ios::binary};
  stream.seekg(static_cast<std::streamoff>(from));
  std::string piece(std::min<std::uint64_t>(to - from, 1 << 16), '\0');
  for (; from < to; from += piece.size()) {
    piece.resize(std::min<std::uint64_t>(to - from, piece.size()));
    if (!stream.read(piece.data(), static_cast<std::streamsize>(piece.size())))
      return std::nullopt;
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
  }
  if (!piece.empty() && !piece.ends_with('\n'))
    return std::nullopt;
  return static_cast<std::uint32_t>(sum);
}

void add_turn(std::size_t number, const event& item, indexed_session& session,
              segment_builder& built) {
  const auto whole = searched_text_of(item);
  const std::string_view text = whole;
  std::size_t length = 0;
  visit_tokens(text, [&](const token& each) {
    built.add_term(each.term);
    if (each.begin == 0 && !each.overlaps && text.substr(each.end).starts_with(": "))
      built.add_term(speaker_term(each.term));
    length += each.overlaps ? 0 : 1;
  });
  if (length == 0)
    return;
  built.end_turn(turn_row({session.number, number, item.role, trim(text).ends_with('?')}, length));
  const auto time = item.time == timestamp{} ? session.started : item.time;
  if (session.started == timestamp{})
    session.started = time;
  session.earliest = std::min(session.earliest, time);
  session.latest = std::max(session.latest, time);
  ++session.size.rows;
  session.size.terms += length;
  session.user_terms += item.role == event_role::user ? length : 0;
}

}  // namespace

session_change change_of(const repo_ref& repo, const indexed_session& known,
                         const session_file& now) {
  if (!now.archived)
    return !known.file.archived && known.checksum &&
                   known.checksum == extend_checksum(0, repo.root / now.path, 0, known.read.offset)
               ? session_change::grown
               : session_change::rewritten;
  return !known.file.archived && is_archive_at_size(repo, now, known.read.offset)
             ? session_change::archived
             : session_change::rewritten;
}

void index_session(const repo_ref& repo, indexed_session& session, segment_builder& built) {
  const session_visitor visitor{[&](session_meta meta) {
                                  session.tool = std::move(meta.tool);
                                  session.started = meta.started;
                                },
                                [&](std::size_t number, const event& item) -> result<void> {
                                  add_turn(number, item, session, built);
                                  return {};
                                }};
  const auto reached = visit_session(repo, session.file, visitor, session.read);
  session.checksum =
      reached && !session.file.archived
          ? extend_checksum(session.checksum.value_or(0), repo.root / session.file.path,
                            session.read.offset, reached->offset)
          : std::nullopt;
  session.read = reached.value_or(session_position{});
  session.problem = reached ? "" : reached.error().message;
}

}  // namespace gitmem::storage::inline turns
