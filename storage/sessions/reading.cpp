#include "storage/sessions/reading.hpp"

#include <charconv>
#include <fstream>
#include <ranges>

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
  const bool is_skipped = visitor.skips && visitor.skips(at);
  const auto number = at.events++;
  return is_skipped ? result<void>{}
                    : visitor.on_event(number, decode_event(line).value_or(event{}));
}

/// An event without a time has that of the one before it.
session completed(session read, const session_file& file) {
  read.meta.id = file.id;
  for (auto last = read.meta.started; auto& item : read.events)
    last = item.time = item.time == timestamp{} ? last : item.time;
  return read;
}

std::string seal_at(const fs::path& path, std::uint64_t size) {
  std::string end(std::min<std::uint64_t>(size, 4 * limits::kb), '\0');
  std::ifstream{path, std::ios::binary}
      .seekg(static_cast<std::streamoff>(size - end.size()))
      .read(end.data(), std::ssize(end));
  return format("{}#{}", size, hex_hash(end));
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
  std::vector<char> buffer(64 * limits::kb);
  std::ifstream stream;
  stream.rdbuf()->pubsetbuf(buffer.data(), std::ssize(buffer));
  stream.open(path, std::ios::binary);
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
    whole.events.push_back(std::move(item));
    return {};
  };
  GITMEM_CHECK(visit_session(
      repo, file, {[&](session_meta meta) { whole.meta = std::move(meta); }, keep_event}));
  return completed(std::move(whole), file);
}

result<session> read_session_end(
    const repo_ref& repo, const session_file& file,
    const std::function<bool(const session_position&, const event&)>& is_first) {
  session read;
  std::vector<session_position> starts;
  GITMEM_CHECK(visit_session(repo, file,
                             {.on_meta = [&](session_meta meta) { read.meta = std::move(meta); },
                              .skips =
                                  [&](const session_position& at) {
                                    starts.push_back(at);
                                    return true;
                                  }}));
  read.events.resize(starts.size());
  std::ifstream stream{repo.root / file.path, std::ios::binary};
  std::string line;
  for (const auto& at : starts | std::views::reverse) {
    stream.clear();
    if (!std::getline(stream.seekg(static_cast<std::streamoff>(at.offset)), line))
      return system_failure("read", repo.root / file.path);
    if (is_first(at, read.events[at.events] = decode_event(without_bom(line)).value_or(event{})))
      break;
  }
  return completed(std::move(read), file);
}

std::string seal_of(const repo_ref& repo, const session_file& file) {
  return file.archived ? "" : seal_at(repo.root / file.path, file.stamp.size);
}

std::uint64_t size_in_seal(std::string_view seal) {
  std::uint64_t size = 0;
  std::from_chars(seal.data(), seal.data() + seal.size(), size);
  return size;
}

bool is_archive_at_size(const repo_ref& repo, const session_file& file, std::uint64_t size) {
  // gzip ends with the size of its content, in which commas stand between the session's lines.
  std::uint32_t content_size = 0;
  std::ifstream{repo.root / file.path, std::ios::binary}
      .seekg(-std::streamoff{sizeof content_size}, std::ios::end)
      .read(reinterpret_cast<char*>(&content_size), sizeof content_size);
  return file.path == archive_path(file.id) &&
         content_size == encode_archived({file.id}).size() + size - 1;
}

std::optional<std::uint64_t> size_before_growth(const repo_ref& repo, const session_file& file,
                                                std::string_view seal) {
  const auto size = size_in_seal(seal);
  if (file.archived || size == 0 || size >= file.stamp.size ||
      seal != seal_at(repo.root / file.path, size))
    return std::nullopt;
  return size;
}

}  // namespace gitmem::storage::inline sessions
