#include <algorithm>

#include "config/json.hpp"
#include "pipeline/edit/decide.hpp"
#include "storage/os/files.hpp"
#include "storage/os/gzip.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::edit {
namespace {

constexpr auto last_archiving = "local/last-archiving";
/// A session is one line of its archive, and is read whole. Larger ones stay as they are.
constexpr std::uint64_t largest_archived_session = std::uint64_t{8} << 20;

bool is_due(const workspace& where) {
  constexpr std::array days_apart{0.9, 7.0, 30.0};
  const auto interval = static_cast<std::size_t>(where.settings.archive_every);
  const auto last =
      parse_time(trim(storage::read_file(where.repo().root / last_archiving).value_or("")));
  return interval < days_apart.size() &&
         (!last || std::abs(days_between(*last, where.now)) >= days_apart.at(interval));
}

/// A session's records, if all can be read and the last is old enough.
std::optional<std::vector<json>> records_if_old(const std::string& content,
                                                const workspace& where) {
  std::vector<json> records;
  timestamp newest;
  for (const auto line : lines_of(content)) {
    const auto record = json::parse(line);
    if (!record)
      return std::nullopt;
    for (const auto& time : {(*record)["ts"], (*record)["_meta"]["started"]})
      newest = std::max(newest, parse_time(time.text()).value_or(newest));
    records.push_back(*record);
  }
  if (records.empty() || days_between(newest, where.now) <= where.settings.active_days)
    return std::nullopt;
  return records;
}

json index_entry(const std::string& id, const json& meta, std::string_view archive) {
  json::members entry{{"session_id", id}};
  for (const auto* key :
       {"project", "tool", "machine", "started", "ended", "duration_seconds", "topics"})
    entry.emplace_back(key, meta[key]);
  entry.emplace_back("archive", archive.substr(std::string_view{"sessions/"}.size()));
  return json::object(entry);
}

/// Adds a month's old sessions to its archive. Gzip files can be joined, so it is only appended to.
result<std::size_t> archive_month(const std::string& month, const std::vector<session_file>& files,
                                  const workspace& where, std::vector<operation>& operations) {
  const auto stem = format("sessions/{}/{}/{}", month.substr(0, 4), month.substr(5), month);
  const auto archive = stem + "-archive.jsonl.gz";
  const auto root = where.repo().root;
  GITMEM_TRY(const auto index_before, storage::read_file_or_empty(root / (stem + "-index.json")));
  GITMEM_TRY(const auto listed, json::parse(index_before.empty() ? "{}" : index_before));
  GITMEM_TRY(auto compressed, storage::read_file_or_empty(root / archive));
  std::map<std::string, json> index;
  for (auto& entry : listed.entries())
    index.insert(std::move(entry));

  std::size_t moved = 0;
  for (const auto& file : files) {
    GITMEM_TRY(const auto content, storage::read_file(root / file.path));
    const auto records = records_if_old(content, where);
    if (!records)
      continue;
    compressed += storage::gzip(
        json::object({{"session_id", file.id}, {"payload", json::array(*records)}}).dump() + '\n');
    index[file.id] = index_entry(file.id, records->front()["_meta"], archive);
    operations.emplace_back(remove_file{file.path, content.size()});
    ++moved;
  }
  if (moved > 0) {
    operations.emplace_back(put_file{archive, std::move(compressed)});
    operations.emplace_back(put_file{
        stem + "-index.json", json::object({index.begin(), index.end()}).pretty(), index_before});
  }
  return moved;
}

}  // namespace

result<decision<archive_report>> decide(const archive_request& request, const workspace& where) {
  decision<archive_report> decided;
  if (request.if_due && !is_due(where))
    return decided;
  std::map<std::string, std::vector<session_file>> by_month;
  for (auto& file : storage::list_sessions(where.repo()))
    if (const auto started = parse_time(file.id.substr(0, 10));
        !file.archived && file.stamp.size <= largest_archived_session && started &&
        days_between(*started, where.now) > where.settings.active_days)
      by_month[iso_date(*started).substr(0, 7)].push_back(std::move(file));

  auto& changes = decided.changes.emplace_back(changeset{where.repo(), "umx: archive sessions"});
  changes.operations.emplace_back(put_file{last_archiving, iso_time(where.now)});
  for (const auto& [month, files] : by_month) {
    GITMEM_TRY(const auto moved, archive_month(month, files, where, changes.operations));
    decided.report.sessions += moved;
    if (moved > 0)
      decided.report.months.push_back(month);
  }
  return decided;
}

}  // namespace gitmem::edit
