#include "storage/sessions/reading.hpp"

#include <fstream>

#include <zlib.h>

#include "config/limits.hpp"
#include "storage/os/files.hpp"
#include "storage/sessions/session_codec.hpp"

namespace gitmem::storage::inline sessions {
namespace {

result<void> visit_line(std::string_view line, const session_visitor& visitor,
                        session_position& at) {
  line = trim(without_bom(line));
  if (line.empty())
    return {};
  if (at.events == 0)
    if (auto meta = decode_meta(line)) {
      if (visitor.on_meta)
        visitor.on_meta(std::move(*meta));
      return {};
    }
  return visitor.on_event(at.events++, decode_event(line).value_or(event{}));
}

result<strings> archived_records(const fs::path& archive, const std::string& id) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file{gzopen(archive.c_str(), "rbe"), gzclose};
  if (!file)
    return system_failure("open", archive);
  std::array<char, 1 << 16> piece{};
  std::string line;
  std::optional<strings> last;  // A month's archive has a session twice if it was resumed.
  const auto most = limits::unpacked(stamp_of(archive).value_or(file_stamp{}).size);
  while (gzgets(file.get(), piece.data(), piece.size()) != nullptr) {
    if (std::cmp_greater(gztell(file.get()), most))
      return fail(errc::invalid, "{} expands more than {} times", archive.string(),
                  limits::expansion);
    line += piece.data();
    if (!line.ends_with('\n') && gzeof(file.get()) == 0)
      continue;
    if (contains(line, id))
      if (auto entry = decode_archived(line); entry && entry->id == id)
        last = std::move(entry->records);
    line.clear();
  }
  if (!last)
    return fail(errc::not_found, "{} does not hold the session {}", archive.string(), id);
  return std::move(*last);
}

}  // namespace

result<session_position> visit_session(const repo_ref& repo, const session_file& file,
                                       const session_visitor& visitor, session_position from) {
  const auto path = repo.root / file.path;
  if (file.archived) {
    GITMEM_TRY(const auto records, archived_records(path, file.id));
    session_position at;
    for (const auto& record : records)
      GITMEM_CHECK(visit_line(record, visitor, at));
    return at;
  }
  std::ifstream stream{path, std::ios::binary};
  if (!stream.seekg(static_cast<std::streamoff>(from.offset)))
    return system_failure("read", path);
  for (std::string line; std::getline(stream, line);) {
    if (stream.eof() && !decode_event(line))  // It may be being written.
      break;
    GITMEM_CHECK(visit_line(line, visitor, from));
    from.offset += line.size() + (stream.eof() ? 0 : 1);
  }
  if (stream.bad())
    return system_failure("read", path);
  return from;
}

result<session> read_session(const repo_ref& repo, const session_file& file) {
  session whole;
  const auto keep_event = [&](std::size_t, event item) -> result<void> {
    if (item.time == timestamp{})
      item.time = whole.events.empty() ? whole.meta.started : whole.events.back().time;
    whole.events.push_back(std::move(item));
    return {};
  };
  GITMEM_CHECK(visit_session(
      repo, file, {[&](session_meta meta) { whole.meta = std::move(meta); }, keep_event}));
  whole.meta.id = file.id;
  return whole;
}

}  // namespace gitmem::storage::inline sessions
