#include "pipeline/report/doctor.hpp"

#include <unistd.h>

#include "config/json.hpp"
#include "config/schema.hpp"
#include "pipeline/capture/blobs.hpp"
#include "pipeline/edit/quarantine.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/recall/artifacts.hpp"
#include "pipeline/schedule/dream_plan.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/git/git_state.hpp"
#include "storage/index/reader.hpp"
#include "storage/index/terms.hpp"
#include "storage/os/files.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/text_files.hpp"
#include "storage/repo/journal.hpp"
#include "storage/state/repo_state.hpp"
#include "storage/turns/turn_index.hpp"

namespace gitmem::report {
namespace {

namespace layout = config::layout;

void read_schema(repo_condition& condition) {
  const auto text = storage::read_file(condition.repo.root / layout::schema_version);
  if (!text) {
    condition.schema = schema_state::missing;
    return;
  }
  const auto found = condition.schema_found = config::parse_schema_version(*text);
  if (found != config::schema_version)
    condition.schema = !found                           ? schema_state::invalid
                       : found < config::schema_version ? schema_state::stale
                                                        : schema_state::future;
}

index_state state_of_index(const repo_ref& repo) {
  if (!storage::stamp_of(repo.root / layout::index))
    return index_state::missing;
  const auto index = storage::schema::open(repo, storage::database::access::read);
  const auto is_whole = [&](std::string_view table) {
    auto verdict = index->query(format("PRAGMA quick_check({})", table));
    return verdict.next() && verdict.bytes(0) == "ok";
  };
  if (!index || !std::ranges::all_of(names("state", "files", "entries", "keys", "entry_terms_data"),
                                     is_whole))
    return index_state::damaged;
  return storage::index_is_current(repo) ? index_state::current : index_state::behind;
}

/// A journal whose writer still holds the lock is a write under way.
bool was_interrupted(const repo_ref& repo) {
  if (!storage::has_pending_journal(repo))
    return false;
  const auto lock = storage::lock_file(repo.root / layout::write_lock, std::chrono::seconds{1});
  return lock && storage::has_pending_journal(repo);
}

void check_room(const config::home& home, problems& found) {
  constexpr std::uintmax_t least_room = 1 << 20;
  const auto root = home.root.string();
  if (::access((storage::is_folder(home.state()) ? home.state() : home.root).c_str(), W_OK) != 0)
    found.push_back({"home", format("{} cannot be written, so nothing is saved or learned", root),
                     "check its owner, mode and mount, or run this outside the sandbox"});
  else if (std::error_code unknown; fs::space(home.root, unknown).available < least_room)
    found.push_back({"home", format("the disk of {} is full, so nothing is saved or learned", root),
                     "make room on it"});
}

/// Readers pass over such a line of a file of records, and keep it.
void add_unreadable_records(const fs::path& file, std::vector<unreadable>& found) {
  const auto content = config::read_small_file(file);
  std::size_t number = 0;
  for (const auto line : lines_of(content)) {
    ++number;
    if (!trim(line).empty() && !json::parse(line).value_or(json{}).is_object()) {
      found.push_back({file, number, "each line must be one JSON object"});
      return;
    }
  }
}

result<std::vector<unreadable>> unreadable_lines(const workspace& where) {
  std::vector<unreadable> all;
  for (const auto& repo : existing_repos(where)) {
    GITMEM_TRY(const auto index, storage::index_reader::open(repo));
    GITMEM_TRY(const auto turns, storage::turn_index::open(repo, storage::turns_effort::checksums));
    auto problems = index.problems();
    append_all(problems, turns.problems());
    for (auto& each : problems)
      all.push_back({repo.root / each.file, each.line, std::move(each.reason)});
    for (const auto* records : {layout::gaps, layout::tombstones, layout::local_tombstones})
      add_unreadable_records(repo.root / records, all);
    for (const auto& folder : storage::fact_folders(repo.kind))
      for (const auto& file : storage::list_files(repo.root / folder, ".md"))
        if (const auto used =
                storage::as_saved(repo.root / folder, storage::with_usual_ending(file));
            used != file)
          all.push_back({repo.root / folder / file, 0, format("{} is read in its place", used)});
  }
  return all;
}

result<strings> orphaned_scopes(const storage::memory& memory, const fs::path& checkout) {
  GITMEM_TRY(const auto files, memory.totals(repo_kind::project));
  strings gone;
  if (!storage::is_folder(checkout))
    return gone;
  for (const auto& each : files)
    if (each.active > 0 && is_path_scope(each.place.scope))
      if (const auto path = decode_scope_path(each.place.topic);
          !storage::stamp_of(checkout / path) && !storage::is_folder(checkout / path))
        add_once(gone, path);
  return gone;
}

strings conventions_issues(const repo_ref& repo) {
  const auto rules = facts::read_conventions(repo);
  if (!rules)
    return {rules.error().message};
  if (storage::stamp_of(repo.root / layout::conventions) && rules->topics.empty())
    return {format("{} names no topic", (repo.root / layout::conventions).string())};
  return {};
}

result<void> check_artifacts_and_blobs(const workspace& where, content_condition& content,
                                       problems& found) {
  const auto repo = where.repo();
  for (const auto& path : recall::list_artifact_files(where))
    if (const auto read = recall::decode_artifact(text::read_document(repo.root / path), path);
        !read)
      found.push_back({"artifacts",
                       format("{}: {}", (repo.root / path).string(), read.error().message),
                       "correct or delete it; until then it is not said", remedy::none, true});
  auto blobs = capture::list_blobs(repo);
  content.blobs = blobs.size();
  // The index spares reading every session for the blobs that they name.
  if (const auto turns = blobs.empty() ? fail(error{}) : storage::turn_index::open(repo))
    std::erase_if(blobs, [&](const std::string& key) {
      std::string whole_hash;
      storage::visit_tokens(key.substr(0, key.find('/')),
                            [&](const storage::token& each) { whole_hash = each.term; });
      return turns->has(whole_hash);
    });
  GITMEM_TRY(content.unreferenced_blobs, capture::unreferenced(std::move(blobs), repo));
  if (!content.unreferenced_blobs.empty())
    found.push_back(
        {"blobs",
         format("nothing refers to {}", counted(content.unreferenced_blobs.size(), "blob")),
         "`gitmem blob purge` removes them", remedy::none, true});
  return {};
}

result<void> check_dreams(const repo_ref& repo, problems& found) {
  if (const auto failed = schedule::last_failed_dream(repo))
    found.push_back({"dream",
                     format("the last dream failed on {}, so nothing is learned: {}",
                            iso_date(failed->time), failed->reason),
                     "correct that, and run `gitmem dream --force`", remedy::catch_up});
  GITMEM_TRY(const auto marks, dream::gather::watermarks::read(repo));
  for (const auto& [input, reason, since] : marks.failed_inputs())
    found.push_back(
        {"dream", format("set {} aside on {}: {}", input.name, iso_date(since), reason),
         "it is tried again when it changes, after a day, or by `gitmem dream --force`"});
  return {};
}

}  // namespace

std::vector<repo_ref> existing_repos(const workspace& where) {
  auto repos = storage::repos_of(where);
  std::ranges::reverse(repos);
  return repos;
}

void check_home(const config::home& home, problems& found) {
  std::error_code missing;
  const auto status = fs::status(home.root, missing);
  if (!fs::is_directory(status))
    found.push_back(
        {"home", format("there is no memory at {}", home.root.string()), "run `gitmem setup`"});
  else if ((status.permissions() & (fs::perms::group_all | fs::perms::others_all)) !=
           fs::perms::none)
    found.push_back({"home", format("{} is open to other users", home.root.string()), run_fix,
                     remedy::protect_home});
  if (fs::is_directory(status))
    check_room(home, found);
}

repo_condition check_repo(const repo_ref& repo, problems& found) {
  repo_condition condition{.repo = repo};
  read_schema(condition);
  const auto root = repo.root.string();
  if (condition.schema == schema_state::future) {
    found.push_back({"schema", format("a newer gitmem wrote {}", root),
                     "upgrade gitmem; until then hooks say nothing"});
    return condition;
  }
  condition.index = state_of_index(repo);
  condition.interrupted = was_interrupted(repo);
  if (const auto begun = storage::find_unfinished_git(repo.root))
    found.push_back({"git", begun->state + ", so nothing is saved or learned", begun->next_step});
  if (condition.schema != schema_state::current)
    found.push_back({"schema",
                     format("the schema version of {} is {}", root, name(condition.schema)),
                     run_fix, remedy::rebuild});
  if (condition.index == index_state::damaged)
    found.push_back(
        {"index", format("the index of {} is damaged", root), run_fix, remedy::rebuild});
  if (condition.interrupted)
    found.push_back(
        {"journal", format("a write to {} was interrupted", root), run_fix, remedy::rebuild});
  return condition;
}

result<content_condition> check_content(const storage::memory& memory, const workspace& where,
                                        problems& found) {
  content_condition content;
  GITMEM_TRY(content.unreadable_lines, unreadable_lines(where));
  for (const auto& [file, line, reason] : content.unreadable_lines)
    found.push_back({"unreadable",
                     format("{}{}: {}", file, line > 0 ? format(":{}", line) : "", reason),
                     "correct or delete it; gitmem leaves it as it is"});

  GITMEM_TRY(const auto held, edit::list_quarantine(memory, where));
  content.quarantined = held.size();
  if (!held.empty())
    found.push_back({"quarantine", format("{} in quarantine", counted(held.size(), "item")),
                     "review them with `gitmem quarantine list`"});
  if (!where.has_project())
    return content;

  GITMEM_CHECK(check_dreams(where.repo(), found));
  GITMEM_TRY(content.orphaned_scopes, orphaned_scopes(memory, where.project.checkout));
  for (const auto& path : content.orphaned_scopes)
    found.push_back({"scopes", format("facts belong to {}, which this checkout lacks", path),
                     "after a rename run `gitmem migrate-scope`; otherwise `gitmem forget` them"});
  GITMEM_CHECK(check_artifacts_and_blobs(where, content, found));
  content.conventions_issues = conventions_issues(where.repo());
  for (const auto& issue : content.conventions_issues)
    found.push_back({"conventions", issue, "list the topics under its heading \"Topic taxonomy\""});
  return content;
}

}  // namespace gitmem::report
