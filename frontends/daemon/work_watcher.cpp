#include "frontends/daemon/work_watcher.hpp"

#include "config/registry.hpp"
#include "config/sync_settings.hpp"
#include "messages/base/id.hpp"
#include "messages/requests/code_history.hpp"
#include "messages/requests/dream.hpp"
#include "messages/requests/sync.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/capture/capture.hpp"
#include "pipeline/capture/routing.hpp"
#include "storage/index/memory.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/text_files.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::daemon {
namespace {

using namespace std::chrono_literals;

constexpr auto quiet_after_write = 500ms;
constexpr auto quiet_after_commit = 1s;
constexpr auto quiet_with_hooks = 60s;
/// A transcript that never pauses is still captured, after this many quiet periods.
constexpr int most_postponements = 20;
constexpr auto first_upkeep_check = 60s;
constexpr auto between_queue_checks = 20s;
constexpr auto between_upkeep_checks = 1h;

/// The rest of a memory repo is written by gitmem alone.
bool people_edit(const fs::path& folder) {
  static const strings own{".git", "sessions", "meta", "context", "codebase"};
  const auto top = folder.begin()->string();
  if (top == "local")
    return folder == "local" || folder == "local/private" || folder == "local/notes";
  return !contains(own, top);
}

bool has_hand_edits(const repo_ref& repo) {
  const auto index = storage::index_reader::open(repo);
  return index && !index->rows_with(storage::schema::key_type::hand_edited, {}, 1).empty();
}

fs::path below_first(const fs::path& path) {
  return path.lexically_relative(*path.begin());
}

}  // namespace

work_watcher::work_watcher(storage::event_loop& loop, workspace base, bool takes_new_projects,
                           std::function<void(job)> submit)
    : loop_{loop},
      base_{std::move(base)},
      takes_new_projects_{takes_new_projects},
      submit_{std::move(submit)},
      folders_{loop} {
  for (const auto& [tool, root] : capture::transcript_folders(base_))
    folders_.add(
        {root, [](const fs::path& folder) { return capture::may_hold_transcripts(folder); },
         [this, tool](const fs::path& file) { transcript_changed(tool, file); }},
        base_.now);
  watch_memory(base_.home.user_repo().root, repo_kind::user);
  watch_memory(base_.home.projects(), repo_kind::project);
  watch_repositories();
  loop_.after("upkeep", first_upkeep_check, [this] { keep_up(); });
  loop_.after("pushes", between_queue_checks, [this] { retry_pushes(); });
}

void work_watcher::transcript_changed(agent tool, fs::path file) {
  if (file.extension() == ".db-wal")
    file.replace_extension(".db");
  if (!contains(strings{".jsonl", ".json", ".zst", ".db", ".txt"}, file.extension().string()))
    return;
  const storage::event_loop::clock::duration quiet =
      hooked_.contains(tool) ? quiet_with_hooks : quiet_after_write;
  const auto since =
      growing_since_.try_emplace(file, storage::event_loop::clock::now()).first->second;
  if (storage::event_loop::clock::now() - since < most_postponements * quiet)
    loop_.after(file, quiet, [this, tool, file] { capture(tool, file); });
}

void work_watcher::capture(agent tool, const fs::path& file) {
  growing_since_.erase(file);
  const bool is_database = file.extension() == ".db";
  // What is no transcript, or not yet one, will be looked at when it changes again.
  const auto found = capture::find_transcripts(
      {.tool = tool, .file = file, .is_database = is_database, .all_projects = true}, base_);
  if (!found || found->empty())
    return;
  // One that began where gitmem is off may have been resumed where it is on.
  const catch_up_request request{tool, is_database ? std::nullopt : std::optional{file}};
  if (!submit(request, found->back().filed_in))
    submit(request, capture::last_folder_of(found->back()));
}

/// For projects, `root` is the folder that holds their repos.
void work_watcher::watch_memory(const fs::path& root, repo_kind kind) {
  const auto enters = [kind](const fs::path& folder) {
    return people_edit(kind == repo_kind::user ? folder : below_first(folder));
  };
  const auto changed = [this, root, kind](const fs::path& file) {
    if (!storage::is_markdown(file.native()))
      return;
    const repo_ref repo{
        kind == repo_kind::user ? root : root / *file.lexically_relative(root).begin(), kind};
    loop_.after(repo.root, quiet_after_write, [this, repo] {
      adopt_edits(repo);
      watch_repositories();  // It may be a new project's.
    });
  };
  folders_.add({root, enters, changed}, base_.now);
}

/// git logs every move of a branch, whichever worktree makes it.
void work_watcher::watch_repositories() {
  const auto known = config::registry::read(base_.home);
  for (const auto& entry : known.entries()) {
    const auto& checkout = entry.path;
    if (!storage::is_folder(checkout / ".git") || !repositories_.insert(checkout).second)
      continue;
    const auto enters = [](const fs::path& folder) { return folder != "refs/remotes"; };
    const auto moved = [this, checkout](const fs::path& /*log*/) {
      loop_.after(checkout, quiet_after_commit,
                  [this, checkout] { submit(ingest_request{}, checkout); });
    };
    folders_.add({checkout / ".git/logs", enters, moved}, base_.now);
  }
}

/// After gitmem's own writes the index is current, so they cause no further work.
void work_watcher::adopt_edits(const repo_ref& repo) {
  if (!storage::is_folder(repo.root / ".git") ||
      (storage::index_is_current(repo) && !has_hand_edits(repo)))
    return;
  if (repo.kind == repo_kind::user)
    submit_(job{new_id(), origin::agent, base_.cwd, base_.env, index_request{}, true, "user"});
  else
    submit(dream_request{.force = true}, repo.root);
}

void work_watcher::keep_up() {
  loop_.after("upkeep", between_upkeep_checks, [this] { keep_up(); });
  const auto record = base_.home.state() / "last-upkeep";
  const auto last = parse_time(trim(config::read_small_file(record)));
  if ((last && std::abs(days_between(*last, now())) < 1) ||
      !storage::replace_file(record, iso_time(now())))
    return;
  for (const auto& slug : storage::list_folders(base_.home.projects()))
    submit(upkeep_request{}, base_.home.project_repo(slug).root);
}

void work_watcher::retry_pushes() {
  loop_.after("pushes", between_queue_checks, [this] { retry_pushes(); });
  const auto retry = [this](const repo_ref& repo, sync_extent extent) {
    if (!storage::is_push_due(repo, now()))
      return;
    if (const auto where = config::find_workspace(base_.env, repo.root);
        where && where->settings.enabled && where->settings.of<config::sync_settings>().automatic)
      submit_(job{new_id(), origin::agent, repo.root, base_.env, sync_request{extent}, true,
                  repo.root.filename()});
  };
  retry(base_.home.user_repo(), sync_extent::user);
  for (const auto& slug : storage::list_folders(base_.home.projects()))
    retry(base_.home.project_repo(slug), sync_extent::project);
}

bool work_watcher::submit(any_request request, const fs::path& cwd) {
  if (!cwd.is_absolute())
    return false;
  const auto where = config::find_workspace(base_.env, cwd);
  if (!where || !where->settings.enabled ||
      !(where->has_project() || (takes_new_projects_ && storage::is_folder(cwd))))
    return false;
  submit_(job{new_id(), origin::agent, cwd, base_.env, std::move(request), true,
              project_label(*where), where->project.slug});
  return true;
}

}  // namespace gitmem::daemon
