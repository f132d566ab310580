#include <algorithm>

#include "config/json.hpp"
#include "pipeline/capture/blobs.hpp"
#include "pipeline/capture/session_update.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/outbox.hpp"
#include "pipeline/purge/decide.hpp"
#include "pipeline/purge/derived_facts.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/git/git.hpp"
#include "storage/git/history.hpp"
#include "storage/index/reader.hpp"
#include "storage/index/vectors.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"
#include "storage/repo/bundle.hpp"
#include "storage/sessions/reading.hpp"
#include "storage/state/kept_sessions.hpp"
#include "storage/state/purged.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::purge {
namespace {

/// Stored sessions, quarantined ones, and those that were purged before.
result<std::map<std::string, std::optional<session_file>>> known_sessions(const repo_ref& repo) {
  std::map<std::string, std::optional<session_file>> known;
  for (const auto& file : storage::list_sessions(repo))
    known.emplace(file.id, file);
  for (const auto& file : storage::list_files(repo.root / "local/quarantine", ".jsonl")) {
    const std::string id = fs::path{file}.stem();
    known.emplace(id, session_file{id, capture::quarantine_path(id)});
  }
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(repo));
  for (const auto& id : purged.ids())
    known.emplace(id, std::nullopt);
  return known;
}

/// A session whose file is gone may still be the source of facts.
result<bool> is_source_of_facts(const std::string& id, const workspace& where) {
  if (id == provenance{}.session || id == "manual-edit")
    return false;
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto facts,
             memory.facts({.state = storage::standing::any, .session = id, .limit = 1}));
  return !facts.empty();
}

struct purged_session {
  session content;
  bool is_stored = false;
};

result<purged_session> find_session(const std::string& wanted, const workspace& where) {
  constexpr std::size_t shortest_part = 6;
  GITMEM_CHECK(storage::check_session_id(wanted));
  GITMEM_TRY(auto known, known_sessions(where.repo()));
  GITMEM_TRY(const bool has_facts, is_source_of_facts(wanted, where));
  const bool is_whole = has_facts || known.contains(wanted);
  known.emplace(wanted, std::nullopt);
  std::erase_if(known, [&](const auto& each) {
    return is_whole ? each.first != wanted
                    : each.first == wanted || wanted.size() < shortest_part ||
                          !contains(each.first, wanted);
  });
  if (known.empty())
    return fail(errc::not_found,
                "no session has the id '{}'; 'gitmem search --sessions WORDS' finds one", wanted);
  if (known.size() > 1)
    return fail(errc::invalid, "'{}' is part of several ids, such as {} and {}; give more of it",
                wanted, known.begin()->first, known.rbegin()->first);
  const auto& [id, file] = *known.begin();
  if (!file)
    return purged_session{{.meta = {.id = id}}};
  GITMEM_TRY(auto content, storage::read_session(where.repo(), *file));
  return purged_session{std::move(content), true};
}

std::string source_id_of(const session_meta& meta) {
  const auto prefix = replace_all(meta.tool, "-", "_");
  for (const auto& [key, value] : meta.foreign)
    if (key == prefix + "_session_id" || key == prefix + "_thread_id" || key == prefix + "_run_id")
      return json::parse_or_null(value).text();
  return "";
}

/// Fact files and their sidecars change by id instead, so that a parallel write is kept.
result<void> filter_files(const history_filter& filter, changeset& changes, purge_report& report) {
  for (const auto& path : storage::list_repo_files(changes.repo)) {
    if (!filter.concerns(path) || storage::place_of(changes.repo.kind, path) ||
        path.ends_with(".umx.json") || proposals::is_in_outbox(path))
      continue;
    GITMEM_TRY(const auto before, storage::read_file_or_empty(changes.repo.root / path));
    auto after = filter.file(path, before);
    if (after == before)
      continue;
    ++report.files_modified;
    report.notes += !after && contains(path, "notes/") ? 1U : 0U;
    if (after)
      changes.operations.emplace_back(put_file{path, std::move(*after), before});
    else
      changes.operations.emplace_back(remove_file{path});
  }
  return {};
}

result<void> remove_blobs(const session& source, const history_filter& filter, changeset& changes) {
  capture::blob_keys used;
  for (const auto& item : source.events)
    capture::add_blob_references(item.content, used);
  auto keys = capture::list_blobs(changes.repo);
  std::erase_if(keys, [&](const std::string& key) { return !used.contains(key); });
  GITMEM_TRY(keys, capture::unreferenced(std::move(keys), changes.repo, &filter));
  for (const auto& key : keys)
    changes.operations.emplace_back(remove_file{format("{}/{}", capture::blob_folder, key)});
  return {};
}

/// Keeps the session from coming back: by capture, through a fork, or from a stale clone.
result<void> prevent_return(const session& source, const derived_facts& found,
                            const workspace& where, changeset& changes) {
  const revision stamp{where.now, where.machine};
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(changes.repo));
  if (!purged.holds(source.meta.id))
    changes.operations.emplace_back(append_line{
        config::layout::purged_sessions,
        storage::encode_purge(source.meta.id, source.meta.tool, found.gone.source_id, stamp)});
  if (!source.events.empty())
    changes.operations.emplace_back(capture::keep_out_of_forks(source.events));
  GITMEM_TRY(const auto buried, storage::graveyard::read(changes.repo, where.now));
  for (const auto& id : found.gone.ids)
    if (found.edits.find(id) == nullptr && buried.removal_of(id) != removal_reason::purge)
      changes.operations.emplace_back(append_line{
          config::layout::removals, storage::encode_removal(id, removal_reason::purge, stamp)});

  GITMEM_TRY(auto marks, dream::gather::watermarks::read(changes.repo));
  for (const auto& id : found.to_dream_again)
    marks.forget(id);
  marks.forget(source.meta.id);
  changes.operations.emplace_back(marks.store());
  return {};
}

/// The free pages of an index still hold what was deleted, so its next update scrubs it. The next
/// dream writes the manifest anew.
void clean_indexes(changeset& changes) {
  for (const auto* flag : {storage::schema::scrub_flag, storage::episodes_scrub_flag})
    changes.operations.emplace_back(put_file{flag, std::string{}});
  for (const auto& file : storage::list_files(changes.repo.root / "meta", ""))
    if (file.starts_with("index.sqlite") || "meta/" + file == config::layout::manifest)
      changes.operations.emplace_back(remove_file{"meta/" + file});
  for (const auto& file : storage::list_files(changes.repo.root / storage::vectors_folder, ""))
    if (!file.ends_with(".lock"))
      changes.operations.emplace_back(remove_file{format("{}/{}", storage::vectors_folder, file)});
}

result<void> note_remains(const repo_ref& repo, const history_filter& filter,
                          purge_report& report) {
  GITMEM_TRY(const bool was_pushed, storage::would_change(repo, storage::commits::pushed, filter));
  if (!was_pushed)
    return {};
  GITMEM_TRY(auto remotes, storage::tracked_remotes(repo));
  report.remains.push_back({repo.root, std::move(remotes)});
  return {};
}

/// The start of time unless the session's times agree with that of its file.
timestamp earliest_trace_of(const session& source, const repo_ref& repo) {
  constexpr std::chrono::days margin{2};
  const auto stamp = storage::stamp_of(repo.root / storage::session_path(source.meta.id));
  std::vector times{source.meta.started};
  for (const auto& item : source.events)
    times.push_back(item.time);
  const auto [first, last] = std::ranges::minmax(times);
  if (!stamp ||
      (last - margin / 2).time_since_epoch() > std::chrono::nanoseconds{stamp->modified_ns})
    return {};
  return std::max(first - margin, timestamp{});
}

purge_report report_on(const purged_session& target, const facts::fact_edits& edits) {
  purge_report report{.session = target.content.meta.id, .session_removed = target.is_stored};
  std::set<fact_place> files;
  for (const auto& edit : edits.all()) {
    const auto& item = edit.before.value();
    files.insert(item.place);
    if (!edit.after)
      report.facts.push_back({change_kind::dropped, item.id, item.text, "purge"});
  }
  report.files_modified = files.size();
  return report;
}

}  // namespace

result<changeset> follow_purges(const strings& sessions, const workspace& where) {
  std::vector<history_filter> filters;
  for (const auto& id : sessions) {
    GITMEM_TRY(auto found, facts_derived_from({.meta = {.id = id}}, "", where));
    filters.push_back(filter_removing(std::move(found.gone)));
  }
  const history_filter of_own_files{
      .file =
          [&](std::string_view path, std::string_view content) {
            std::optional<std::string> left{content};
            for (const auto& filter : filters)
              left = left ? filter.file(path, *left) : left;
            return left;
          },
      .concerns =
          [&](std::string_view path) {
            return (storage::is_machine_local(path) || storage::is_live_session(path)) &&
                   std::ranges::any_of(filters, [&](auto& one) { return one.concerns(path); });
          }};
  changeset changes{where.repo(), "umx: follow a purge"};
  purge_report unreported;
  GITMEM_CHECK(filter_files(of_own_files, changes, unreported));
  clean_indexes(changes);
  return changes;
}

result<decision<purge_report>> decide(const purge_request& request, const workspace& where) {
  if (!request.dry_run)
    GITMEM_CHECK(facts::require_person(where, "purge a session"));
  if (!where.has_project() || !storage::is_folder(where.repo().root))
    return fail(errc::not_found, "this project has no memory, and so no session to purge");
  if (!request.dry_run && !storage::is_on_path("git", config::current_environment()))
    return fail(errc::refused, "a purge needs the git program, which is not on the PATH");
  GITMEM_TRY(const auto target, find_session(std::string{trim(request.session)}, where));
  const auto& source = target.content;
  GITMEM_TRY(const auto found, facts_derived_from(source, source_id_of(source.meta), where));
  auto filter = std::make_shared<history_filter>(filter_removing(found.gone));
  filter->pushed_too = request.pushed_too;
  filter->since = earliest_trace_of(source, where.repo());

  decision<purge_report> decided{.report = report_on(target, found.edits)};
  // The user's repo goes first: until the project's is done, a second run finds the session.
  for (const auto kind : {repo_kind::user, repo_kind::project}) {
    const auto repo = where.repo(kind);
    if (!storage::is_folder(repo.root))
      continue;
    changeset changes{repo, "umx: purge a session", found.edits.operations(kind)};
    GITMEM_CHECK(filter_files(*filter, changes, decided.report));
    GITMEM_CHECK(proposals::strike_session(source.meta.id, changes));
    GITMEM_CHECK(note_remains(repo, *filter, decided.report));
    if (kind == repo_kind::project) {
      GITMEM_CHECK(remove_blobs(source, *filter, changes));
      GITMEM_CHECK(prevent_return(source, found, where, changes));
    } else {
      GITMEM_TRY(const bool has_traces,
                 storage::would_change(repo, storage::commits::all, *filter));
      if (!has_traces && changes.operations.empty())
        continue;
    }
    clean_indexes(changes);
    changes.operations.emplace_back(filter_history{filter});
    if (!request.dry_run)
      decided.changes.push_back(std::move(changes));
  }
  return decided;
}

}  // namespace gitmem::purge
