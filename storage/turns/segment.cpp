#include "storage/turns/segment.hpp"

#include <algorithm>
#include <ranges>

#include <zlib.h>

#include "storage/os/bytes.hpp"
#include "storage/turns/turn_row.hpp"

namespace gitmem::storage::inline turns {
namespace {

template <class T>
std::span<const T> take_array(std::string_view& rest, std::size_t count) {
  const std::span array{reinterpret_cast<const T*>(rest.data()),
                        std::min(count, rest.size() / sizeof(T))};
  rest.remove_prefix(array.size_bytes());
  return array;
}

}  // namespace

std::uint64_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

bool segment::is_whole() const {
  auto rest = file_.bytes();
  const auto header = take_array<segment_header>(rest, 1);
  return header.front().checksum == checksum_of(rest);
}

result<segment> segment::open(const fs::path& file) {
  auto mapped = mapped_file::open(file);
  if (!mapped && mapped.error().code != errc::not_found)
    return fail(mapped.error());
  auto rest = mapped ? mapped->bytes() : "";
  const auto header = take_array<segment_header>(rest, 1);
  if (header.empty() || header.front().bytes != mapped->bytes().size())
    return fail(errc::damaged, "the index {} is damaged; run `gitmem rebuild-index`",
                file.string());
  segment opened{std::move(*mapped)};
  opened.rows_ = take_array<row_id>(rest, header.front().rows);
  opened.starts_ = take_array<std::uint32_t>(rest, header.front().terms);
  opened.entries_ = rest;
  return opened;
}

std::span<const row_id> segment::rows_of(std::int64_t session) const {
  const auto first = std::ranges::lower_bound(rows_, first_row(session));
  return {first, std::lower_bound(first, rows_.end(), first_row(session + 1))};
}

std::string_view segment::entry(std::size_t place) const {
  return entries_.substr(std::min<std::size_t>(starts_[place], entries_.size()));
}

std::string_view segment::term(std::size_t place) const {
  return bytes::reader{entry(place)}.take_text();
}

std::size_t segment::lower_bound(std::string_view wanted) const {
  const auto found = std::ranges::lower_bound(starts_, wanted, {}, [&](const std::uint32_t& start) {
    return term(static_cast<std::size_t>(&start - starts_.data()));
  });
  return static_cast<std::size_t>(found - starts_.begin());
}

void segment::visit_postings(std::size_t place,
                             const std::function<void(std::uint32_t, std::uint32_t)>& visit) const {
  bytes::reader list{entry(place)};
  list.take_text();
  std::size_t row = 0;
  for (auto left = std::min(list.take_size(), rows_.size()); left > 0; --left) {
    const auto step = list.take_size();
    const auto occurrences = step % 2 == 1 ? list.take_size() : 1;
    row += step / 2;
    if (row < rows_.size())
      visit(static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(occurrences));
  }
}

}  // namespace gitmem::storage::inline turns
