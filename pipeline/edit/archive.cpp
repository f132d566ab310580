#include <algorithm>

#include "config/json.hpp"
#include "pipeline/edit/decide.hpp"
#include "storage/os/files.hpp"
#include "storage/os/gzip.hpp"
#include "storage/sessions/session_codec.hpp"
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

/// A session's lines, if all can be read and the last is old enough.
std::optional<strings> records_if_old(std::string_view content, const workspace& where) {
  strings records;
  timestamp newest;
  for (auto line : lines_of(without_bom(content))) {
    if (line = trim(line); line.empty())
      continue;
    const auto meta = records.empty() ? storage::decode_meta(line) : fail(errc::not_found, "");
    const auto time = meta ? meta->started : storage::decode_event(line).map(&event::time);
    if (!time)
      return std::nullopt;
    newest = std::max(newest, *time);
    records.emplace_back(line);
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

/// Gives each session of a month an archive of its own, and lists it in the month's index, by which
/// earlier releases find it.
class month_archiver {
 public:
  month_archiver(const workspace& where, std::vector<operation>& operations)
      : where_{where}, root_{where.repo().root}, operations_{operations} {}

  /// Returns how many live sessions it has moved.
  result<std::size_t> run(const std::string& index_path, const std::vector<session_file>& files) {
    GITMEM_TRY(const auto before, storage::read_file_or_empty(root_ / index_path));
    GITMEM_TRY(const auto listed, json::parse(before.empty() ? "{}" : before));
    for (auto& entry : listed.entries())
      index_.insert(std::move(entry));
    const auto operations_before = operations_.size();
    strings shared;
    for (const auto& file : files)
      add_once(shared, file.archived ? file.path : "");
    for (const auto& path : shared)
      GITMEM_CHECK(split(path));
    std::size_t moved = 0;
    for (const auto& file : files) {
      GITMEM_TRY(const auto content, file.archived ? "" : storage::read_file(root_ / file.path));
      if (auto records = records_if_old(content, where_)) {
        store({file.id, std::move(*records)});
        operations_.emplace_back(remove_file{file.path, content.size()});
        ++moved;
      }
    }
    if (operations_.size() > operations_before)
      operations_.emplace_back(
          put_file{index_path, json::object({index_.begin(), index_.end()}).pretty(), before});
    return moved;
  }

 private:
  void store(const storage::archived_session& archived) {
    const auto path = storage::archive_path(archived.id);
    const auto first = json::parse_or_null(archived.records.front());
    index_[archived.id] = index_entry(archived.id, first["_meta"], path);
    operations_.emplace_back(put_file{path, storage::gzip(storage::encode_archived(archived))});
  }

  /// An archive with anything in it that would have no place stays as it is.
  result<void> split(const std::string& path) {
    GITMEM_TRY(const auto compressed, storage::read_file(root_ / path));
    const auto content = storage::gunzip(compressed);
    if (!content)
      return {};
    std::map<std::string, storage::archived_session> latest;
    for (const auto line : lines_of(*content)) {
      auto archived = storage::decode_archived(line);
      if (!archived || archived->records.empty() || !index_.contains(archived->id) ||
          !storage::check_session_id(archived->id) ||
          fs::path{storage::archive_path(archived->id)}.parent_path() !=
              fs::path{path}.parent_path())
        return {};
      latest.insert_or_assign(std::string{archived->id}, std::move(*archived));
    }
    for (const auto& [id, archived] : latest)
      if ("sessions/" + index_[id]["archive"].text() != storage::archive_path(id) ||
          !storage::stamp_of(root_ / storage::archive_path(id)))
        store(archived);
    operations_.emplace_back(remove_file{path, compressed.size()});
    return {};
  }

  const workspace& where_;
  fs::path root_;
  std::vector<operation>& operations_;
  std::map<std::string, json> index_;
};

bool is_to_be_moved(const session_file& file, const workspace& where) {
  const auto started = parse_time(file.id.substr(0, 10));
  return started &&
         (file.archived ? file.path != storage::archive_path(file.id)
                        : file.stamp.size <= largest_archived_session &&
                              days_between(*started, where.now) > where.settings.active_days);
}

}  // namespace

result<decision<archive_report>> decide(const archive_request& request, const workspace& where) {
  decision<archive_report> decided;
  if (request.if_due && !is_due(where))
    return decided;
  std::map<std::string, std::vector<session_file>> by_month;
  for (auto& file : storage::list_sessions(where.repo()))
    if (is_to_be_moved(file, where))
      by_month[file.id.substr(0, 7)].push_back(std::move(file));

  // A write for each month, so that others get in between.
  for (const auto& [month, files] : by_month) {
    auto& changes = decided.changes.emplace_back(changeset{where.repo(), "umx: archive sessions"});
    const auto index = storage::archive_index_beside(storage::session_path(files.front().id));
    GITMEM_TRY(const auto moved, month_archiver(where, changes.operations).run(index, files));
    decided.report.sessions += moved;
    if (moved > 0)
      decided.report.months.push_back(month);
  }
  decided.changes.push_back(
      {where.repo(), "umx: archive sessions", {put_file{last_archiving, iso_time(where.now)}}});
  return decided;
}

}  // namespace gitmem::edit
