#include "storage/turns/turn_index.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace gitmem::storage::inline turns {
namespace {

std::optional<std::size_t> place_of(std::string_view term, const segment& in) {
  const auto place = in.lower_bound(term);
  if (place < in.term_count() && in.term(place) == term)
    return place;
  return std::nullopt;
}

}  // namespace

result<turn_index> turn_index::open(const repo_ref& repo, turns_effort effort) {
  auto current = update_turns(repo, effort);
  if (current)
    return turn_index{repo, std::move(*current)};
  auto listed = read_contents(repo);
  auto segments = open_segments(repo, listed);
  if (current.error().code != errc::io || !segments)
    return fail(current.error());
  return turn_index{repo, {std::move(listed), std::move(*segments)}};
}

const indexed_session* turn_index::session(std::int64_t number) const {
  const auto found = std::ranges::lower_bound(sessions(), number, {}, &indexed_session::number);
  return found != sessions().end() && found->number == number ? &*found : nullptr;
}

std::vector<posting> turn_index::postings(std::string_view term, std::size_t limit) const {
  std::vector<posting> found;
  for (const auto& each : index_.segments)
    if (const auto place = place_of(term, each))
      each.visit_postings(*place, [&](std::uint32_t row, std::uint32_t occurrences) {
        found.push_back({each.rows()[row], static_cast<int>(occurrences)});
      });
  // They are mostly in order, which a merge sort makes use of.
  std::ranges::stable_sort(found, {}, &posting::row);
  std::ranges::reverse(found);
  keep_first(found, limit);
  return found;
}

std::vector<row_id> turn_index::rows_with_all(const strings& terms) const {
  std::vector<row_id> rows;
  for (const auto& term : terms) {
    std::vector<row_id> left;
    for (const auto& [row, occurrences] : postings(term))
      if (&term == &terms.front() || std::ranges::binary_search(rows, row, std::greater{}))
        left.push_back(row);
    rows = std::move(left);
    if (rows.empty())
      break;
  }
  return rows;
}

bool turn_index::has(std::string_view terms) const {
  constexpr std::size_t most_read = 16;
  const auto parts = split(terms);
  const strings words{parts.begin(), parts.end()};
  if (words.size() == 1)
    return std::ranges::any_of(
        index_.segments, [&](const segment& each) { return place_of(terms, each).has_value(); });
  const auto rows = rows_with_all(words);
  return std::ranges::any_of(rows | std::views::take(most_read), [&](row_id row) {
    const auto at = address_of(row);
    const auto* in = session(at.session);
    return in != nullptr && has_phrase(texts_of(*in, {at.event})[at.event].text, words);
  });
}

strings turn_index::terms_starting(char first) const {
  std::set<std::string_view> terms;
  for (const auto& each : index_.segments)
    for (auto place = each.lower_bound({&first, 1});
         place < each.term_count() && each.term(place).starts_with(first); ++place)
      terms.insert(each.term(place));
  return {terms.begin(), terms.end()};
}

std::optional<row_id> turn_index::turn_from(const indexed_session& session,
                                            std::size_t event) const {
  std::optional<row_id> first;
  for (const auto& each : index_.segments) {
    const auto rows = each.rows_of(session.number);
    if (const auto found = std::ranges::lower_bound(rows, first_row(session.number, event));
        found != rows.end())
      first = std::min(*found, first.value_or(*found));
  }
  return first;
}

std::map<std::size_t, turn_text> turn_index::texts_of(
    const indexed_session& session, const std::vector<std::size_t>& events) const {
  const std::set wanted(events.begin(), events.end());
  std::map<std::size_t, turn_text> texts;
  const auto keep = [&](std::size_t number, const event& item) -> result<void> {
    texts[number] = {item.time == timestamp{} ? session.started : item.time,
                     searched_text_of(item)};
    if (texts.size() == wanted.size())
      return fail(errc::cancelled, "the rest is not needed");
    return {};
  };
  std::ignore = visit_session(repo_, session.file, {.on_event = keep, .skips = [&](const auto& at) {
                                                      return !wanted.contains(at.events);
                                                    }});
  return texts;
}

}  // namespace gitmem::storage::inline turns
