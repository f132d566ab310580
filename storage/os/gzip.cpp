#include "storage/os/gzip.hpp"

#include <array>
#include <memory>
#include <new>

#define ZLIB_CONST
#include <zlib.h>

#include "config/limits.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline os {

constexpr int with_gzip_header = MAX_WBITS + 16;

std::string gzip(std::string_view bytes) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, with_gzip_header, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc{};
  std::string compressed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(compressed.data());
  stream.avail_out = static_cast<uInt>(compressed.size());
  deflate(&stream, Z_FINISH);
  compressed.resize(stream.total_out);
  deflateEnd(&stream);
  return compressed;
}

result<std::string> gunzip(std::string_view compressed) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(compressed.data()),
                  .avail_in = static_cast<uInt>(compressed.size())};
  if (inflateInit2(&stream, with_gzip_header) != Z_OK)
    throw std::bad_alloc{};
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  int status = compressed.empty() ? Z_STREAM_END : Z_OK;
  const auto most = std::min(limits::unpacked(compressed.size()), limits::unpacked_archive);
  while (status == Z_OK && bytes.size() < most) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.append(piece.data(), piece.size() - stream.avail_out);
    if (status == Z_STREAM_END && stream.avail_in > 0)
      status = inflateReset(&stream);
  }
  inflateEnd(&stream);
  if (status == Z_OK)
    return fail(errc::invalid, "it expands to more than its limit of {} MB", most >> 20);
  if (status != Z_STREAM_END)
    return fail(errc::invalid, "it is no whole gzip file");
  return bytes;
}

result<std::string> read_gzipped_or_plain(const fs::path& path, std::size_t limit) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file{gzopen(path.c_str(), "rbe"), gzclose};
  if (!file)
    return system_failure("read", path);
  std::string content;
  std::array<char, std::size_t{64} << 10> piece{};
  for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    content.append(piece.data(), static_cast<std::size_t>(size));
    if (content.size() > limit)
      return fail(errc::invalid, "{} is larger than the limit of {} MB", path.string(),
                  limit >> 20);
  }
  int code = Z_OK;
  if (const char* cause = gzerror(file.get(), &code); code != Z_OK)
    return fail(errc::invalid, "cannot read {}", cause);  // zlib starts with the path
  return content;
}

}  // namespace gitmem::storage::inline os
