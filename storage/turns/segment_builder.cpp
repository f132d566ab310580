#include "storage/turns/segment_builder.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "storage/os/bytes.hpp"
#include "storage/turns/turn_row.hpp"

namespace gitmem::storage::inline turns {
namespace {

constexpr auto nowhere = std::numeric_limits<std::uint32_t>::max();

std::uint32_t next_place(const auto& list) {
  return static_cast<std::uint32_t>(list.size());
}

template <class T>
std::string_view as_bytes(std::span<T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

}  // namespace

segment_builder::term_state& segment_builder::state_of(std::string_view term) {
  const auto known = terms_.find(term);
  return known != terms_.end()
             ? known->second
             : terms_.emplace(term, term_state{next_place(terms_), nowhere}).first->second;
}

void segment_builder::add_term(std::string_view term) {
  auto& [number, last_hit] = state_of(term);
  if (last_hit == nowhere || hits_[last_hit].row != rows_.size()) {
    last_hit = next_place(hits_);
    hits_.push_back({number, next_place(rows_)});
  }
  ++hits_[last_hit].occurrences;
}

void segment_builder::add_segment(const segment& other,
                                  const std::function<bool(std::int64_t)>& is_kept) {
  std::vector<std::uint32_t> places;
  for (const auto row : other.rows()) {
    places.push_back(is_kept(address_of(row).session) ? next_place(rows_) : nowhere);
    if (places.back() != nowhere)
      rows_.push_back(row);
  }
  for (std::size_t n = 0; n < other.term_count(); ++n) {
    // A term that only a dropped session had must leave no bytes behind.
    auto number = nowhere;
    other.visit_postings(n, [&](std::uint32_t row, std::uint32_t occurrences) {
      if (places[row] == nowhere)
        return;
      if (number == nowhere)
        number = state_of(other.term(n)).number;
      hits_.push_back({number, places[row], occurrences});
    });
  }
}

void segment_builder::sort_rows() {
  if (std::ranges::is_sorted(rows_))
    return;
  const auto as_added = rows_;
  std::ranges::sort(rows_);
  std::vector<std::uint32_t> places;
  places.reserve(rows_.size());
  for (const auto row : as_added)
    places.push_back(
        static_cast<std::uint32_t>(std::ranges::lower_bound(rows_, row) - rows_.begin()));
  for (auto& each : hits_)
    each.row = places[each.row];
}

std::string segment_builder::finish() && {
  sort_rows();
  // A counting sort by term, after which each term's hits lie before its `ends`.
  std::vector<std::uint32_t> counts(terms_.size());
  for (const auto& each : hits_)
    ++counts[each.term];
  std::vector<std::uint32_t> ends(terms_.size());
  std::exclusive_scan(counts.begin(), counts.end(), ends.begin(), 0U);
  std::vector<hit> by_term(hits_.size());
  for (const auto& each : hits_)
    by_term[ends[each.term]++] = each;

  std::vector<std::pair<std::string_view, std::uint32_t>> sorted;
  sorted.reserve(terms_.size());
  for (const auto& [term, state] : terms_)
    sorted.emplace_back(term, state.number);
  std::ranges::sort(sorted);

  bytes::writer entries;
  std::vector<std::uint32_t> starts;
  for (const auto& [term, number] : sorted) {
    const auto list = std::span{by_term}.first(ends[number]).last(counts[number]);
    if (!std::ranges::is_sorted(list, {}, &hit::row))
      std::ranges::sort(list, {}, &hit::row);
    starts.push_back(next_place(entries.written));
    entries.put_text(term);
    entries.put_size(list.size());
    for (std::size_t previous = 0; const auto& each : list) {
      entries.put_size((2 * (each.row - previous)) + (each.occurrences > 1 ? 1 : 0));
      if (each.occurrences > 1)
        entries.put_size(each.occurrences);
      previous = each.row;
    }
  }
  auto body =
      format("{}{}{}", as_bytes(std::span{rows_}), as_bytes(std::span{starts}), entries.written);
  const segment_header header{sizeof(segment_header) + body.size(), next_place(rows_),
                              next_place(starts), checksum_of(body)};
  return body.insert(0, as_bytes(std::span{&header, 1}));
}

}  // namespace gitmem::storage::inline turns
