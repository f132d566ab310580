#include "pipeline/capture/lines.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "config/limits.hpp"
#include "storage/os/files.hpp"

namespace gitmem::capture {
namespace {

/// Small, because most reads want only a file's first lines.
constexpr std::size_t piece_size = std::size_t{32} << 10;

using piece_visitor = std::function<result<then>(std::string_view)>;

result<void> for_each_piece(const fs::path& path, std::uint64_t from, const piece_visitor& visit) {
  GITMEM_TRY(const auto file, storage::open_file(path, O_RDONLY | O_NONBLOCK));
  std::string buffer(piece_size, '\0');
  for (auto next = then::go_on; next == then::go_on;) {
    const auto count = ::pread(file.get(), buffer.data(), buffer.size(), static_cast<off_t>(from));
    if (count < 0)
      return storage::system_failure("read", path);
    if (count == 0)
      break;
    from += static_cast<std::uint64_t>(count);
    GITMEM_TRY(next, visit({buffer.data(), static_cast<std::size_t>(count)}));
  }
  return {};
}

result<void> for_each_decompressed_piece(const fs::path& path, const piece_visitor& visit) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx};
  std::string buffer(piece_size, '\0');
  std::size_t taken = 0;
  std::size_t unpacked = 0;
  bool awaits_more = false;
  const auto unpack = [&](std::string_view packed) -> result<then> {
    taken += packed.size();
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    for (bool more = true; more;) {
      ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
      const auto code = ZSTD_decompressStream(context.get(), &out, &in);
      if (ZSTD_isError(code))
        return fail(errc::invalid, "cannot decompress {}: {}", path.string(),
                    ZSTD_getErrorName(code));
      if ((unpacked += out.pos) > limits::unpacked(taken))
        return fail(errc::invalid, "{} expands more than {} times; unpack it to have it read",
                    path.string(), limits::expansion);
      auto next = visit({buffer.data(), out.pos});
      awaits_more = code != 0 && next == then::go_on;
      if (next != then::go_on)
        return next;
      more = in.pos < in.size || (awaits_more && out.pos == out.size);
    }
    return then::go_on;
  };
  GITMEM_CHECK(for_each_piece(path, 0, unpack));
  if (awaits_more)
    return fail(errc::invalid,
                "{} is cut short; unpack it with `zstd -dc` to have what is left read",
                path.string());
  return {};
}

}  // namespace

bool is_compressed(const fs::path& file) {
  return file.extension() == ".zst";
}

result<void> for_each_line(const fs::path& file, std::uint64_t from,
                           const std::function<then(const line&)>& visit) {
  std::string text;
  line current{.start = from, .end = from};
  auto next = then::go_on;
  bool follows_cr = false;  // Its LF may be in the next piece.
  const auto hand_over = [&] {
    current.text = current.start == 0 ? without_bom(text) : text;
    next = visit(current);
    current = {.start = current.end, .end = current.end};
    text.clear();
  };
  const auto take = [&](std::string_view piece) -> result<then> {
    while (!piece.empty() && next == then::go_on) {
      if (std::exchange(follows_cr, false) && piece.starts_with('\n')) {
        piece.remove_prefix(1);
        current.start = ++current.end;
        continue;
      }
      auto part = piece.substr(0, piece.find('\n'));
      part = part.substr(0, part.find('\r'));
      const bool ends_line = part.size() < piece.size();
      const auto line_end =
          piece.substr(part.size(), piece.substr(part.size()).starts_with("\r\n") ? 2 : 1);
      const auto taken = part.size() + line_end.size();
      follows_cr = line_end == "\r";
      piece.remove_prefix(taken);
      current.end += taken;
      current.too_long = current.end - current.start > limits::transcript_line;
      if (current.too_long)
        text.clear();
      else
        text += part;
      if (ends_line)
        hand_over();
    }
    return next;
  };
  GITMEM_CHECK(is_compressed(file) ? for_each_decompressed_piece(file, take)
                                   : for_each_piece(file, from, take));
  current.finished = false;
  if (current.end > current.start)
    hand_over();
  return {};
}

namespace {

result<std::uint64_t> visit_records(const fs::path& file, std::uint64_t from, std::uint64_t to,
                                    const std::function<then(node, std::uint64_t)>& visit) {
  document parser;
  GITMEM_CHECK(for_each_line(file, from, [&](const line& each) {
    if (each.start >= to)
      return then::stop;
    const bool blank = trim(each.text).empty() && !each.too_long;
    const auto record = blank ? node{} : parser.parse(each.text);
    if (!each.finished && !record.is_object())
      return then::stop;
    from = each.end;
    return blank ? then::go_on : visit(record.is_object() ? record : node{}, each.start);
  }));
  return from;
}

}  // namespace

result<std::uint64_t> for_each_record(const fs::path& file, std::uint64_t from,
                                      const std::function<then(node)>& visit) {
  return visit_records(file, from, std::numeric_limits<std::uint64_t>::max(),
                       [&](node record, std::uint64_t) { return visit(record); });
}

result<std::uint64_t> for_each_record_in(const fs::path& file, std::uint64_t from, std::uint64_t to,
                                         const std::function<void(node, std::uint64_t)>& visit) {
  return visit_records(file, from, to, [&](node record, std::uint64_t start) {
    visit(record, start);
    return then::go_on;
  });
}

}  // namespace gitmem::capture
