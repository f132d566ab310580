#pragma once

#include "config/schema.hpp"
#include "frontends/common/status_shapes.hpp"
#include "frontends/common/thin/shape.hpp"
#include "frontends/setup/checkup.hpp"
#include "frontends/setup/git_hook.hpp"
#include "pipeline/report/remote_checks.hpp"
#include "storage/os/files.hpp"

/// What `doctor` has found, and its JSON.
namespace gitmem::inline common {

GITMEM_SHAPE(hooks::hook_failure, time, event, message)
GITMEM_SHAPE(setup::agent_condition, ("tool", it.tool->name),
             ("hooks", or_null(it.state_of(setup::part::hooks))),
             ("mcp", or_null(it.state_of(setup::part::mcp))),
             ("skill", or_null(it.state_of(setup::part::skill))), ("last_hook_call", it.last_call),
             ("hook_failures", it.failures.size()),
             ("last_hook_failure", it.failures.empty() ? json{} : encoded(it.failures.back())),
             ("transcripts", it.backlog.transcripts), ("unread_transcripts", it.backlog.unread),
             ("unknown_record_types", it.backlog.skipped))

struct schema_view : report::repo_condition {};
GITMEM_SHAPE(schema_view, ("state", it.schema), ("found", it.schema_found),
             ("expected", config::schema_version))

struct index_view : report::repo_condition {};
GITMEM_SHAPE(index_view, ("state", it.index), ("path", it.repo.root / config::layout::index))

GITMEM_SHAPE(report::repo_condition, ("path", it.repo.root), ("schema", schema_view{it}),
             ("index", index_view{it}), ("journal_pending", it.interrupted))
GITMEM_SHAPE(report::problem, area, message, next_step, ("hint", it.is_hint),
             ("fixable", it.cure != report::remedy::none))
GITMEM_SHAPE(unreadable, file, line, reason)

struct blobs_view : report::content_condition {};
GITMEM_SHAPE(blobs_view, ("count", it.blobs), ("unreferenced_count", it.unreferenced_blobs.size()),
             ("unreferenced", it.unreferenced_blobs))

struct signing_view : report::sync_condition {};
GITMEM_SHAPE(signing_view, ("enabled", it.signs),
             ("require_signed_commits", it.requires_signatures))

struct signing_readiness_view : report::sync_condition {};
GITMEM_SHAPE(signing_readiness_view, ("ready", it.can_sign))

struct skip_view : project_commit {};
GITMEM_SHAPE(skip_view, hash, subject, ("reason", it.skipped))

/// The git hook and the last ingest.
struct history_condition : code_history::history_totals {
  setup::git_hook_state hook = setup::git_hook_state::absent;
  fs::path hook_path;
};
GITMEM_SHAPE(history_condition, hook, hook_path, last_ingest,
             ("last_skip", it.last_skip ? encoded(skip_view{*it.last_skip}) : json{}))

struct diagnosis {
  workspace where;
  std::vector<setup::agent_condition> agents;
  std::vector<report::repo_condition> repos;  ///< The project's is the last.
  report::content_condition content;
  report::sync_condition sync;
  std::optional<report::health_report> health;
  std::optional<history_condition> past;  ///< Nothing outside a git checkout.
  report::problems problems;
  strings fixed;

  std::size_t faults() const {
    return static_cast<std::size_t>(std::ranges::count(problems, false, &report::problem::is_hint));
  }
  static std::string advice(const report::problem& each) {
    return format("{}: {}", each.message, each.next_step);
  }
};
GITMEM_SHAPE(diagnosis, ("ok", it.faults() == 0), problems, ("umx_home", it.where.home.root),
             ("exists", storage::is_folder(it.where.home.root)),
             ("config_exists", storage::stamp_of(it.where.home.config_file()).has_value()),
             ("project", or_null(it.where.project.slug)), ("enabled", it.where.settings.enabled),
             agents, repos,
             ("schema", it.repos.empty() ? json{} : encoded(schema_view{it.repos.back()})),
             ("index", it.repos.empty() ? json{} : encoded(index_view{it.repos.back()})),
             ("unreadable", it.content.unreadable_lines),
             ("quarantine", count_view{it.content.quarantined}), ("blobs", blobs_view{it.content}),
             ("push_queue", count_view{it.sync.queued_pushes}),
             ("git_signing", signing_view{it.sync}),
             ("git_signing_readiness", signing_readiness_view{it.sync}),
             ("conventions_valid", it.content.conventions_issues.empty()),
             ("conventions_issues", it.content.conventions_issues),
             ("orphaned_scoped_memory", it.content.orphaned_scopes),
             ("orphaned_scoped_memory_count", it.content.orphaned_scopes.size()),
             ("health", it.health ? encoded(health_view{*it.health}) : json{}), ("git", it.past),
             ("advice", json::array(it.problems, diagnosis::advice)), ("fixes_applied", it.fixed))

}  // namespace gitmem::inline common
