#include "pipeline/sync/line_merge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "config/json.hpp"
#include "messages/base/time.hpp"
#include "storage/os/gzip.hpp"

namespace gitmem::sync {
namespace {

using record_lines = std::vector<std::string_view>;

record_lines records_in(const std::string& text) {
  auto lines = lines_of(without_bom(text));
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  return lines;
}

timestamp time_of_record(std::string_view line) {
  const auto record = json::parse_or_null(line);
  return parse_time(record[record["ts"].is_text() ? "ts" : "created"].text()).value_or(timestamp{});
}

/// Takes out of `lines` one occurrence for each in `others`.
void subtract_lines(record_lines& lines, const record_lines& others) {
  std::unordered_map<std::string_view, std::ptrdiff_t> counts;
  for (const auto line : others)
    ++counts[line];
  std::erase_if(lines, [&](std::string_view line) { return counts[line]-- > 0; });
}

/// What one side removed, as a purge or a redaction does, goes from the other too.
void apply_removals(versions<record_lines>& lines) {
  auto lost_by_us = lines.base;
  auto lost_by_them = lines.base;
  subtract_lines(lost_by_us, lines.ours);
  subtract_lines(lost_by_them, lines.theirs);
  subtract_lines(lines.ours, lost_by_them);
  subtract_lines(lines.theirs, lost_by_us);
}

std::string_view take_meta(record_lines& lines) {
  if (lines.empty() || !json::parse_or_null(lines.front())["_meta"].is_object())
    return {};
  const auto meta = lines.front();
  lines.erase(lines.begin());
  return meta;
}

std::string joined_records(const record_lines& lines) {
  std::string text;
  for (const auto line : lines)
    text.append(line).push_back('\n');
  return text;
}

using keyed_records = std::map<std::string, std::string>;

/// A record that one side removed stays only if the other has changed it.
keyed_records merge_by_key(const versions<keyed_records>& sides) {
  auto merged = sides.ours;
  merged.insert(sides.theirs.begin(), sides.theirs.end());
  for (auto& [key, kept] : merged) {
    const auto record = sides.map([&wanted = key](const keyed_records& side) {
      const auto found = side.find(wanted);
      return found == side.end() ? std::string_view{} : found->second;
    });
    const auto* settled = record.settled();
    kept = settled != nullptr ? *settled
                              : std::max(std::pair{record.ours.size(), record.ours},
                                         std::pair{record.theirs.size(), record.theirs})
                                    .second;
  }
  std::erase_if(merged, [](const auto& entry) { return entry.second.empty(); });
  return merged;
}

result<keyed_records> sessions_in_archive(const std::string& compressed) {
  GITMEM_TRY(const auto text, storage::gunzip(compressed));
  keyed_records sessions;
  for (const auto line : records_in(text)) {
    const auto id = json::parse_or_null(line)["session_id"].text();
    sessions[id.empty() ? std::string{line} : id] = line;
  }
  return sessions;
}

}  // namespace

std::string merge_log(const versions<std::string>& logs) {
  auto lines = logs.map(records_in);
  apply_removals(lines);
  std::set<std::pair<timestamp, std::string_view>> in_order;
  for (const auto* side : {&lines.ours, &lines.theirs})
    for (const auto line : *side)
      in_order.emplace(time_of_record(line), line);
  std::string merged;
  for (const auto& [time, line] : in_order)
    merged.append(line).push_back('\n');
  return merged;
}

std::string merge_session(const versions<std::string>& sessions) {
  auto lines = sessions.map(records_in);
  const versions<std::string_view> meta{take_meta(lines.base), take_meta(lines.ours),
                                        take_meta(lines.theirs)};
  record_lines merged{meta.settled() != nullptr ? *meta.settled()
                                                : std::max(meta.ours, meta.theirs)};
  std::erase(merged, "");
  apply_removals(lines);

  const auto parted = std::ranges::mismatch(lines.ours, lines.theirs);
  merged.insert(merged.end(), lines.ours.begin(), parted.in1);
  record_lines first{parted.in1, lines.ours.end()};
  record_lines second{parted.in2, lines.theirs.end()};
  if (second < first)
    std::swap(first, second);
  subtract_lines(second, first);
  // Not a sort: each side's events keep their order, whatever their clocks said.
  auto next = second.begin();
  for (const auto line : first) {
    for (; next != second.end() && time_of_record(*next) < time_of_record(line); ++next)
      merged.push_back(*next);
    merged.push_back(line);
  }
  merged.insert(merged.end(), next, second.end());
  return joined_records(merged);
}

result<std::string> merge_archive(const versions<std::string>& archives) {
  versions<keyed_records> sessions;
  GITMEM_TRY(sessions.base, sessions_in_archive(archives.base));
  GITMEM_TRY(sessions.ours, sessions_in_archive(archives.ours));
  GITMEM_TRY(sessions.theirs, sessions_in_archive(archives.theirs));
  std::string compressed;
  for (const auto& [id, line] : merge_by_key(sessions))
    compressed += storage::gzip(line + '\n');
  return compressed;
}

std::string merge_archive_index(const versions<std::string>& indexes) {
  const auto listed = indexes.map([](const std::string& text) {
    keyed_records entries;
    for (const auto& [id, entry] : json::parse_or_null(text).entries())
      entries[id] = entry.dump();
    return entries;
  });
  json::members merged;
  for (const auto& [id, entry] : merge_by_key(listed))
    merged.emplace_back(id, json::parse_or_null(entry));
  return merged.empty() ? "" : json::object(merged).pretty();
}

}  // namespace gitmem::sync
