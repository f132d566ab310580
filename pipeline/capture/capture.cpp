#include "pipeline/capture/capture.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "pipeline/capture/naming.hpp"
#include "pipeline/capture/position.hpp"
#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/session_update.hpp"
#include "storage/purged.hpp"
#include "storage/sessions.hpp"

namespace gitmem::capture {
namespace {

constexpr auto forked_from = "forked_from";

std::size_t total(const skipped_records& skipped) {
  std::size_t sum = 0;
  for (const auto& [type, count] : skipped)
    sum += count;
  return sum;
}

bool can_go_on(const transcript& source, const position& known) {
  const auto last = known.cursors.find(source.source_session_id);
  const bool itself = last == known.cursors.end() || last->second.revision == source.revision ||
                      only_adds(source, last->second);
  return itself && std::ranges::all_of(source.subagents,
                                       [&](const auto& each) { return can_go_on(each, known); });
}

/// One reading of a transcript and its subagents' into one session.
class session_reading {
 public:
  session_reading(const transcript& source, const workspace& where, scrubber& scrub, position from,
                  bool dry_run)
      : source_{source},
        repo_{where.repo()},
        scrub_{scrub},
        at_{std::move(from)},
        stored_{scrub.failure() ? std::nullopt : stored_session(repo_, at_.session_id)},
        meta_{scrub.scrub(meta_of(source, at_.session_id, where))},
        update_{repo_, stored_, dry_run} {}

  /// Adds what it wants written to `writes`, and what it found to `report`.
  result<position> run(std::vector<operation>& writes, captured_session& report) && {
    if (at_.cursors.empty())
      GITMEM_CHECK(update_.compare_with_stored());
    if (!source_.lineage.empty() && !scrub_.failure() && (at_.cursors.empty() || !stored_))
      GITMEM_CHECK(leave_out_originals(writes));
    const auto skipped_before = total(at_.state.skipped);
    GITMEM_CHECK(read(source_));
    for (const auto& subagent : source_.subagents)
      GITMEM_CHECK(read(subagent));
    GITMEM_TRY(auto end, std::move(update_).finish(meta_, may_shrink()));
    if (end.write)
      writes.emplace_back(std::move(*end.write));
    report.events = end.new_events;
    report.skipped_lines = total(at_.state.skipped) - skipped_before;
    report.new_session = !stored_ && end.new_events > 0;
    at_.session_size = end.session_size;
    return std::move(at_);
  }

 private:
  result<void> read(const transcript& part) {
    auto& last = at_.cursors[part.source_session_id];
    if (last.revision == part.revision)
      return {};
    const auto& format = reader_of(part.tool);
    recorder out{part, at_.state, scrub_, [&](const event& item) { update_.add(item); }};
    if (format.read_whole != nullptr) {
      last = {part.revision};
      return format.read_whole(part, out);
    }
    GITMEM_TRY(const bool took_back, read_log(part, last, [&](node record) {
                 record ? format.read_record(record, out) : out.skip("");
               }));
    took_back_ = took_back_ || took_back;
    return {};
  }

  /// Any other log that ends before its session does is an older copy.
  bool may_shrink() const {
    const auto& format = reader_of(source_.tool);
    const auto& stored = update_.stored_meta();
    const auto is_same_file = [&](const auto& entry) {
      return entry.first == format.path_key && contains(meta_.foreign, entry);
    };
    return took_back_ || format.read_whole != nullptr ||
           (format.rewinds_in_place && stored &&
            std::ranges::any_of(stored->foreign, is_same_file));
  }

  /// Of a session and its forks, the first to be captured keeps the start that they share. Joining
  /// their list conflicts if another has joined meanwhile, which orders parallel captures too.
  result<void> leave_out_originals(std::vector<operation>& writes) {
    const auto path = format("local/capture/lineage-{:016x}", stable_hash(source_.lineage));
    GITMEM_TRY(const auto listed, storage::read_file_or_empty(repo_.root / path));
    const auto members = lines_of(listed);
    const auto own = std::ranges::find(members, meta_.id);
    if (own == members.end())
      writes.emplace_back(put_file{path, listed + meta_.id + '\n', listed});
    strings originals{members.begin(), own};
    if (const auto& stored = update_.stored_meta())
      for (const auto& [key, value] : stored->foreign)
        for (const auto& id : key == forked_from ? json::parse_or_null(value).texts() : strings{})
          add_once(originals, id);
    for (const auto& id : originals)
      if (const auto original = stored_session(repo_, id))
        GITMEM_CHECK(update_.leave_out(*original));
    GITMEM_CHECK(update_.leave_out_purged());
    if (!originals.empty())
      meta_.foreign.emplace_back(forked_from, json{originals}.dump());
    return {};
  }

  const transcript& source_;
  repo_ref repo_;
  scrubber& scrub_;
  position at_;
  std::optional<session_file> stored_;
  session_meta meta_;
  session_update update_;
  bool took_back_ = false;
};

result<std::vector<operation>> read_changes(const transcript& source, const workspace& where,
                                            std::optional<position> known, bool dry_run,
                                            captured_session& report) {
  const auto repo = where.repo();
  scrubber scrub{where, dry_run};
  // An archived session has size 0, and is written whole if it comes to life again.
  if (!known || known->session_size == 0 || scrub.failure() || !can_go_on(source, *known))
    known = position{report.session_id};
  std::vector<operation> writes;
  GITMEM_TRY(const auto reached,
             session_reading(source, where, scrub, std::move(*known), dry_run).run(writes, report));
  if (const auto& cause = scrub.failure()) {
    report.quarantined = true;
    report.session_file = repo.root / quarantine_path(report.session_id);
    if (writes.empty())
      return writes;
    return quarantine(std::get<append_events>(writes.back()), repo, *cause, where.now);
  }
  GITMEM_TRY(auto blobs, std::move(scrub).blobs());
  append_all(writes, std::move(blobs));
  writes.emplace_back(write_position(source, reached));
  for (const auto* extension : {".jsonl", ".meta.json"})
    if (const auto path = quarantine_path(report.session_id, extension);
        storage::stamp_of(repo.root / path))
      writes.emplace_back(remove_file{path});
  return writes;
}

}  // namespace

result<decision<std::vector<captured_session>>> read_transcript(const transcript& source,
                                                                const workspace& where,
                                                                bool dry_run) {
  const auto repo = where.repo();
  auto known = read_position(source, repo);
  const auto id = known ? known->session_id : session_id_of(source, repo);
  captured_session report{.tool = std::string{name(source.tool)},
                          .project = where.project.slug,
                          .session_id = id,
                          .source_session_id = source.source_session_id,
                          .source_file = source.file,
                          .session_file = repo.root / storage::session_path(id)};
  decision<std::vector<captured_session>> decided;
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(repo));
  if (purged.holds(id) || purged.holds_transcript(report.tool, source.source_session_id))
    return decided;
  if (!known || !known->covers(source)) {
    GITMEM_TRY(auto writes, read_changes(source, where, std::move(known), dry_run, report));
    if (!dry_run && !writes.empty())
      decided.changes.push_back(
          {repo, format("umx: capture {} session", report.tool), std::move(writes)});
  }
  decided.report.push_back(std::move(report));
  return decided;
}

}  // namespace gitmem::capture
