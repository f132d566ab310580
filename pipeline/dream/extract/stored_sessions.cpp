#include "config/limits.hpp"
#include "pipeline/dream/extract/extract.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::dream::extract {
namespace {

/// So much of what was dreamed is read again, since a cure may follow an earlier turn's failure.
constexpr std::uint64_t bytes_of_context = 128 * limits::kb;
constexpr int turns_of_context = 2;

/// The next message may amend the last that was dreamed, so that turn is read as a new one.
result<findings> extract_end(const session_file& file, std::uint64_t dreamed_bytes,
                             const gather::gathered& dream) {
  int dreamed_turns = 0;
  std::size_t last_dreamed = 0;
  bool is_cut = false;
  const auto is_first = [&](const storage::session_position& at, const event& item) {
    if (at.offset >= dreamed_bytes || item.role != event_role::user || item.sidechain)
      return false;
    if (++dreamed_turns == 1)
      last_dreamed = at.events;
    is_cut = dreamed_turns >= turns_of_context && at.offset + bytes_of_context <= dreamed_bytes;
    return is_cut;
  };
  GITMEM_TRY(const auto stored, storage::read_session_end(dream.where.repo(), file, is_first));
  return extract(stored, dream, is_cut ? last_dreamed : 0);
}

}  // namespace

result<findings> extract_numbered(const gather::gathered& dream, std::size_t number) {
  if (number >= dream.sessions.size())
    return extract(dream.loose_sessions.at(number - dream.sessions.size()), dream);
  const auto& file = dream.sessions[number];
  if (const auto dreamed = dream.dreamed_bytes.find(file.id); dreamed != dream.dreamed_bytes.end())
    return extract_end(file, dreamed->second, dream);
  GITMEM_TRY(const auto stored, storage::read_session(dream.where.repo(), file));
  return extract(stored, dream);
}

}  // namespace gitmem::dream::extract
