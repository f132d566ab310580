#include "pipeline/capture/capture.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "pipeline/capture/entire.hpp"
#include "pipeline/capture/naming.hpp"
#include "pipeline/capture/position.hpp"
#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/session_update.hpp"
#include "storage/state/purged.hpp"
#include "storage/state/sessions.hpp"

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

/// Whether turns that were passed over have proved to be this project's, as a clone's do once it
/// is registered.
bool has_missed_turns(const position& known, session_sites& sites) {
  return std::ranges::any_of(known.cursors, [&](const auto& part) {
    return std::ranges::any_of(part.second.taken.stays, [&](const stay& each) {
      return !each.is_kept && sites.is_own(each);
    });
  });
}

bool has_been_elsewhere(const position& known) {
  return std::ranges::any_of(known.cursors, [](const auto& part) {
    return contains(part.second.taken.stays, false, &stay::is_kept);
  });
}

bool keeps_any(const position& known) {
  return std::ranges::any_of(known.cursors, [](const auto& part) {
    return contains(part.second.taken.stays, true, &stay::is_kept);
  });
}

stay first_stay_of(const transcript& source) {
  return {source.by_others ? source.filed_in : source.cwd,
          source.started.value_or(source.modified)};
}

/// A session that began in another project says nothing of that.
transcript as_seen_from(const workspace& where, transcript source, session_sites& sites) {
  if (source.by_others) {
    source.file.clear();
  } else if (!sites.is_own(first_stay_of(source))) {
    if (contains(source.file.native(), dashed(source.cwd)))
      source.file.clear();
    source.cwd = where.project.checkout;
    source.details.clear();
  }
  return source;
}

/// One reading of a transcript and its subagents' into one session.
class session_reading {
 public:
  session_reading(const transcript& source, const workspace& where, event_redactor& scrub,
                  session_sites& sites, position from, bool dry_run)
      : source_{source},
        repo_{where.repo()},
        user_home_{where.env["HOME"]},
        scrub_{scrub},
        sites_{sites},
        at_{std::move(from)},
        stored_{scrub.failure() ? std::nullopt : stored_session(repo_, at_.session_id)},
        meta_{scrub.scrub(meta_of(as_seen_from(where, source, sites), at_.session_id, where))},
        update_{repo_, stored_, dry_run} {}

  /// Adds what it wants written to `writes`, and what it found to `report`.
  result<position> run(std::vector<operation>& writes, captured_session& report) && {
    if (at_.cursors.empty())
      GITMEM_CHECK(update_.compare_with_stored());
    if (!source_.lineage.empty() && !scrub_.failure() && (at_.cursors.empty() || !stored_))
      GITMEM_CHECK(leave_out_originals(writes));
    const auto skipped_before = total(at_.state.skipped);
    GITMEM_CHECK(read_family());
    GITMEM_TRY(auto end, std::move(update_).finish(meta_, may_shrink()));
    if (end.write)
      writes.emplace_back(std::move(*end.write));
    GITMEM_TRY(auto media, kept_media());
    writes.insert(writes.begin(), media.begin(), media.end());
    report.events = end.new_events;
    report.skipped_lines = total(at_.state.skipped) - skipped_before;
    report.new_session = !stored_ && end.new_events > 0;
    at_.session_size = end.session_size;
    return std::move(at_);
  }

 private:
  result<void> read_family() {
    auto& main = at_.cursors[source_.source_session_id];
    router turns{main.taken, sites_, first_stay_of(source_), user_home_};
    for (const auto& subagent : source_.subagents)
      if (sites_.locator().has_closed()) {
        auto ahead = at_.cursors[subagent.source_session_id];
        reading_state unused;
        router scout{ahead.taken, sites_, first_stay_of(subagent), user_home_};
        GITMEM_CHECK(read(subagent, ahead, unused, scout, [](const event&) {}));
        turns.count_in(ahead.taken);
      }
    const auto store = [this](const event& item) {
      if (contains(item.content, "[blob:"))
        media_mentions_ += item.content;
      update_.add(item);
    };
    GITMEM_CHECK(read(source_, main, at_.state, turns, store));
    for (const auto& subagent : source_.subagents) {
      auto& last = at_.cursors[subagent.source_session_id];
      router work{last.taken, sites_, stay_at(main.taken, first_stay_of(subagent).since),
                  user_home_};
      GITMEM_CHECK(read(subagent, last, at_.state, work, store));
    }
    return {};
  }

  result<void> read(const transcript& part, cursor& last, reading_state& state, router& turns,
                    const std::function<void(const event&)>& store) {
    if (last.revision == part.revision)
      return {};
    const auto& format = reader_of(part.tool);
    recorder out{part, state, scrub_, [&](const event& item) {
                   if (source_.by_others || turns.keeps(item))
                     store(item);
                 }};
    if (format.read_whole != nullptr) {
      last.revision = part.revision;
      return format.read_whole(part, out);
    }
    GITMEM_TRY(const bool took_back, read_log(part, last, [&](node record) {
                 turns.begin_record(format.folder_of != nullptr ? format.folder_of(record) : "");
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
    return took_back_ || (format.read_whole != nullptr && keeps_any(at_)) ||
           (format.rewinds_in_place && stored &&
            std::ranges::any_of(stored->foreign, is_same_file));
  }

  /// The redactor has also met the media of other projects' turns.
  result<std::vector<operation>> kept_media() {
    GITMEM_TRY(auto media, std::move(scrub_).blobs());
    std::erase_if(media, [&](const operation& write) {
      const fs::path file = std::get<put_file>(write).path;
      return !contains(media_mentions_, file.lexically_relative("local/blobs").native());
    });
    return media;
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
  fs::path user_home_;
  event_redactor& scrub_;
  session_sites& sites_;
  std::string media_mentions_;
  position at_;
  std::optional<session_file> stored_;
  session_meta meta_;
  session_update update_;
  bool took_back_ = false;
};

result<std::vector<operation>> read_changes(const transcript& source, const workspace& where,
                                            std::optional<position>& known, session_sites& sites,
                                            bool dry_run, captured_session& report) {
  const auto repo = where.repo();
  event_redactor scrub{where, dry_run};
  // An archived session has size 0, and is written whole if it comes to life again.
  if (!known || known->session_size == 0 || scrub.failure() || !can_go_on(source, *known))
    known = position{report.session_id};
  std::vector<operation> writes;
  GITMEM_TRY(
      known,
      session_reading(source, where, scrub, sites, std::move(*known), dry_run).run(writes, report));
  const bool changes_session =
      !writes.empty() && std::holds_alternative<append_events>(writes.back());
  if (!changes_session && !keeps_any(*known))
    return std::vector<operation>{};
  if (const auto& cause = scrub.failure()) {
    report.quarantined = true;
    report.session_file = repo.root / quarantine_path(report.session_id);
    if (!changes_session)
      return std::vector<operation>{};
    return quarantine(std::get<append_events>(writes.back()), repo, *cause, where.now);
  }
  // Without one, the session is compared whole if its own transcript turns up.
  if (!source.by_others)
    writes.emplace_back(write_position(source, *known));
  for (const auto* extension : {".jsonl", ".meta.json"})
    if (const auto path = quarantine_path(report.session_id, extension);
        storage::stamp_of(repo.root / path))
      writes.emplace_back(remove_file{path});
  return writes;
}

}  // namespace

route route_of(const transcript& source, const workspace& where) {
  auto known = read_position(source, where.repo());
  if (!known || !known->covers(source)) {
    session_sites sites{source, where};
    captured_session unused{.session_id = session_id_of(source, where.repo())};
    if (!read_changes(source, where, known, sites, true, unused))
      return {{{.is_nobodys = true}}};
  }
  auto taken = std::move(known->cursors[source.source_session_id].taken);
  if (taken.stays.empty())
    taken.stays.push_back(first_stay_of(source));
  return taken;
}

result<decision<std::vector<captured_session>>> read_transcript(const transcript& source,
                                                                const workspace& where,
                                                                bool dry_run) {
  if (!source.checkpoint.empty())
    return entire::read_session(source, where, dry_run);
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
  if (!known || !known->covers(source) || has_been_elsewhere(*known)) {
    session_sites sites{source, where};
    if (known && has_missed_turns(*known, sites))
      known.reset();
    if (!known || !known->covers(source)) {
      GITMEM_TRY(auto writes, read_changes(source, where, known, sites, dry_run, report));
      if (!dry_run && !writes.empty())
        decided.changes.push_back(
            {repo, format("umx: capture {} session", report.tool), std::move(writes)});
    }
    for (const auto& [part, at] : known->cursors)
      sites.add_others(at.taken, report.also_in);
    if (!keeps_any(*known))
      report.session_id.clear();
  }
  decided.report.push_back(std::move(report));
  return decided;
}

}  // namespace gitmem::capture
