#include <algorithm>

#include "config/embedded.hpp"
#include "config/json.hpp"
#include "config/schema.hpp"
#include "messages/model/removal.hpp"
#include "pipeline/edit/backup/decide.hpp"
#include "pipeline/edit/backup/projection.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/purge/traces.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/sync/outgoing_redaction.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/git/git.hpp"
#include "storage/os/files.hpp"
#include "storage/os/staging.hpp"
#include "storage/os/text_files.hpp"
#include "storage/repo/bundle.hpp"
#include "storage/state/backup_ids.hpp"
#include "storage/state/purged.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::edit::backup {
namespace {

using bundle_files = std::map<std::string, fs::path>;

/// Whether replacing the file would lose something. What a new repo starts with is no loss, and
/// neither is what gitmem derives or logs.
bool is_worth_keeping(const std::string& path, const repo_ref& repo) {
  if (path == config::layout::conventions)
    return storage::read_file(repo.root / path).value_or("") !=
           config::embedded("repo/CONVENTIONS.md");
  if (path.starts_with("local/"))
    return storage::is_markdown(path) || path.starts_with("local/blobs/") ||
           path.starts_with("local/quarantine/") || path.starts_with("local/secret/");
  if (path.starts_with("meta/"))
    return path == config::layout::tombstones &&
           storage::stamp_of(repo.root / path).value_or(file_stamp{}).size > 0;
  return !path.starts_with('.') && !path.starts_with("context/");
}

/// What stays of a repo whatever a backup says.
bool outlasts_a_restore(std::string_view path) {
  return path == ".gitignore" || path == config::layout::schema_version ||
         path == config::layout::purged_sessions;
}

result<void> check_bundle_schema(const bundle_files& files) {
  const auto found = files.find(config::layout::schema_version);
  GITMEM_TRY(const auto text, found == files.end() ? "" : storage::read_file(found->second));
  if (config::parse_schema_version(text) > config::schema_version)
    return fail(errc::refused,
                "the backup has schema version {}, and this gitmem writes {}; upgrade gitmem",
                trim(text), config::schema_version);
  return {};
}

/// The secret scope is there to hold secrets, and a blob is named after its bytes.
bool is_kept_as_it_is(std::string_view path) {
  return path.starts_with("local/secret/") || path.starts_with("local/blobs/") ||
         contains(path, format("/{}/", name(fact_scope::project_secret)));
}

/// A backup is a door like any other: it brings no secret in, and no purged session back. Of
/// one that gitmem wrote and nobody has touched, every byte stays.
class bundle_door {
 public:
  static result<bundle_door> open(const bundle_files& files, const repo_ref& repo,
                                  const workspace& where) {
    GITMEM_TRY(auto redacted, redact::redactor::of(where));
    GITMEM_TRY(auto by_format, sync::file_redactor::create(std::move(redacted), {}));
    bundle_door door{std::move(by_format)};
    GITMEM_TRY(const auto purged, storage::purged_sessions::read(repo));
    std::map<std::string, purge::traces> gone;
    for (const auto& id : purged.ids())
      gone[id].session = id;
    for (const auto& [path, source] : files) {
      const auto place = storage::place_of(repo.kind, path);
      GITMEM_TRY(const auto content, place ? storage::read_file(source) : "");
      for (const auto line : lines_of(without_bom(content)))
        if (const auto item = storage::decode_fact(line, place.value());
            item && storage::is_fact_line(line))
          look_at(*item, gone);
    }
    for (auto& [id, traces] : gone)
      door.purges_.push_back(purge::filter_removing(std::move(traces)));
    return door;
  }

  std::optional<std::string> let_in(const std::string& path, std::string content) {
    for (const auto& filter : purges_) {
      auto scrubbed = filter.concerns(path) ? filter.file(path, content) : std::move(content);
      if (!scrubbed)
        return std::nullopt;
      content = std::move(*scrubbed);
    }
    return is_kept_as_it_is(path) ? content : by_format_.clean(path, content);
  }

 private:
  explicit bundle_door(sync::file_redactor by_format) : by_format_{std::move(by_format)} {}

  static void look_at(const fact& item, std::map<std::string, purge::traces>& gone) {
    if (const auto source = gone.find(item.from.session); source != gone.end()) {
      source->second.ids.insert(item.id);
      source->second.texts.insert(item.text);
    }
  }

  sync::file_redactor by_format_;
  std::vector<history_filter> purges_;
};

/// Both lists of purged sessions hold.
std::string joined_lines(std::string ours, std::string_view theirs) {
  for (const auto line : lines_of(theirs))
    if (!contains(ours, line))
      ours += format("{}\n", line);
  return ours;
}

/// The lines of a ledger of removals that keep purged facts out, which no older backup may undo.
result<std::string> purges_in(const std::string& path, const repo_ref& repo) {
  std::string purges;
  if (path != config::layout::removals && path != config::layout::local_removals)
    return purges;
  GITMEM_TRY(const auto ledger, storage::read_file_or_empty(repo.root / path));
  for (const auto line : lines_of(ledger))
    if (json::parse_or_null(line)["action"].text() == name(removal_reason::purge))
      purges += format("{}\n", line);
  return purges;
}

result<put_file> staged_put(const std::string& path, std::string_view content,
                            const repo_ref& repo) {
  storage::staged_writer staged{repo};
  GITMEM_CHECK(staged.write(content));
  if (!content.empty())
    GITMEM_CHECK(staged.spill());
  GITMEM_TRY(auto payload, std::move(staged).finish());
  return put_file{path, std::move(payload)};
}

result<decision<intake_report>> restore_bundle(const intake_request& request,
                                               const workspace& where) {
  GITMEM_TRY(const auto files, storage::read_bundle(request.folder));
  GITMEM_CHECK(check_bundle_schema(files));
  const auto label = storage::label_of_bundle(request.folder).value_or(storage::bundle_label{});
  const auto repo = where.repo(label.repo);
  const bool is_users = repo.kind == repo_kind::user;
  GITMEM_TRY(auto door, bundle_door::open(files, repo, where));
  const auto present = is_users || where.has_project() ? storage::list_repo_files(repo) : strings{};
  std::set<std::string> outgoing{present.begin(), present.end()};
  intake_report report{.files_found = files.size()};
  changeset changes{repo, "umx: import a full backup"};
  const auto note_change = [&](const std::string& path, bool is_there) {
    report.changed.push_back(path);
    report.force_required = report.force_required || (is_there && is_worth_keeping(path, repo));
  };

  for (const auto& [path, source] : files) {
    GITMEM_TRY(auto bytes, storage::read_file(source));
    auto content = door.let_in(path, std::move(bytes));
    if (!content) {
      report.remarks.push_back(format("{} was passed over: it has been purged here", path));
      continue;
    }
    const bool is_there = outgoing.erase(path) > 0;
    GITMEM_TRY(const auto before, is_there ? storage::read_file_or_empty(repo.root / path) : "");
    if (path == config::layout::purged_sessions)
      content = joined_lines(before, *content);
    if (is_there) {
      GITMEM_TRY(const auto purges, purges_in(path, repo));
      content = joined_lines(std::move(*content), purges);
    }
    if (is_there && (before == *content || path == config::layout::schema_version))
      continue;
    note_change(path, is_there);
    if (!request.dry_run) {
      GITMEM_TRY(auto write, staged_put(path, *content, repo));
      changes.operations.emplace_back(std::move(write));
    }
  }
  for (const auto& path : outgoing) {
    if (outlasts_a_restore(path))
      continue;
    note_change(path, true);
    GITMEM_TRY(const auto purges, purges_in(path, repo));
    if (purges.empty())
      changes.operations.emplace_back(remove_file{path});
    else
      changes.operations.emplace_back(put_file{path, purges});
  }
  if (request.dry_run)
    return decision<intake_report>{{}, std::move(report)};
  if (report.force_required && !request.force)
    return fail(errc::refused,
                "{} has a memory already, which the backup would replace; export it first if you "
                "want to keep it, then add --force",
                is_users ? "the user repo" : where.project.slug);
  if (!label.id.empty() && !storage::lists_backup(repo.root / storage::repo_backup_ids, label.id))
    changes.operations.emplace_back(append_line{storage::repo_backup_ids, label.id});
  if (!report.changed.empty() && storage::is_folder(repo.root / ".git"))
    changes.operations.emplace_back(put_file{storage::restored_file, label.synced + '\n'});
  return decision<intake_report>{{std::move(changes)}, std::move(report)};
}

}  // namespace
result<decision<intake_report>> decide(const intake_request& request, const workspace& where) {
  // What comes in this way has a person's word behind it.
  if (!request.dry_run)
    GITMEM_CHECK(facts::require_person(where, "import facts as they are"));
  if (!storage::is_folder(request.folder))
    return fail(errc::not_found, "{} is not a folder", request.folder.string());
  return request.format == export_format::full ? backup::restore_bundle(request, where)
                                               : take_in_memories(request, where);
}

}  // namespace gitmem::edit::backup
