#include "pipeline/dream/gather/gather.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/dream/gather/advice.hpp"
#include "pipeline/dream/gather/deletions.hpp"
#include "pipeline/dream/gather/sources.hpp"
#include "pipeline/notes/artifacts.hpp"
#include "pipeline/proposals/dreams.hpp"
#include "pipeline/recall/work_in_progress.hpp"
#include "storage/git/git.hpp"
#include "storage/index/memory.hpp"
#include "storage/os/files.hpp"
#include "storage/state/kept_sessions.hpp"

namespace gitmem::dream::gather {
namespace {

constexpr std::size_t sessions_between_dreams = 5;
constexpr double days_between_dreams = 1;

/// A time that lies ahead was noted by a wrong clock, and must not hold dreams up until it comes.
double days_apart(timestamp noted, timestamp now) {
  return std::abs(days_between(noted, now));
}

void plan_full_pass(gathered& dream, std::optional<timestamp> last_pass) {
  using enum config::lint_interval;
  const auto interval = dream.where.settings.lint_every;
  // Prune needs its weekly pass even where lint is off.
  const bool is_due =
      !last_pass || days_apart(*last_pass, dream.where.now) >= (interval == daily ? 1 : 7);
  dream.full_pass = dream.request.force_lint || is_due;
  dream.lint_due = dream.request.force_lint || (is_due && interval != never);
  dream.full_pass_reason = dream.request.force_lint ? "forced"
                           : interval == never      ? "never"
                           : !last_pass             ? "first-run"
                           : is_due                 ? format("{}-due", name(interval))
                                                    : format("{}-not-due", name(interval));
}

result<void> look_at_work_tree(gathered& dream, const storage::memory& memory) {
  const auto repo = dream.where.repo();
  GITMEM_TRY(const auto git, storage::git_repo::open(repo.root));
  GITMEM_TRY(const auto paths, git.changed_paths());
  // A long session that has grown is left to the next full pass, or to a sync.
  dream.uncommitted = std::ranges::any_of(paths, [&](const std::string& path) {
    return dream.full_pass || !storage::is_live_session(path) || !git.tracks(path) ||
           !storage::stamp_of(repo.root / path);
  });
  GITMEM_TRY(dream.deleted_by_hand, deleted_by_hand(repo, git, paths, memory));
  for (const auto& id : dream.deleted_by_hand)
    dream.bookkeeping.emplace_back(bury_deleted(id, dream.where.now));
  GITMEM_TRY(auto restorations, lines_put_back(repo.kind, memory, dream.where));
  append_all(dream.bookkeeping, std::move(restorations));
  return {};
}

void take_led_marks(gathered& dream) {
  const auto folder = dream.where.repo().root / recall::led_folder;
  for (const auto& mark : storage::list_files(folder, "")) {
    const auto content = storage::read_file(folder / mark).value_or("");
    add_once(dream.led_a_session, content.substr(0, content.find('\n')));
    dream.bookkeeping.emplace_back(remove_file{format("{}/{}", recall::led_folder, mark)});
  }
}

/// Why an unforced dream should wait, if it should.
result<std::string> reason_to_wait(const gathered& dream, const storage::memory& memory,
                                   std::optional<timestamp> last_dream) {
  const auto [force, force_lint, dry_run] = dream.request;
  if (force || force_lint || dry_run || !last_dream ||
      dream.sessions.size() >= sessions_between_dreams ||
      days_apart(*last_dream, dream.where.now) >= days_between_dreams)
    return "";
  GITMEM_TRY(const auto edited,
             memory.facts({.hand_edited = true, .with_secrets = true, .limit = 1}));
  if (!edited.empty())
    return "";
  return format("the last dream is less than a day old, with {} since; use --force to dream now",
                counted(dream.sessions.size(), "new session"));
}

}  // namespace

result<gathered> gather(const dream_request& request, const workspace& where,
                        const selection& wanted) {
  const auto repo = where.repo();
  GITMEM_TRY(auto marks, watermarks::read(repo, wanted));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  const auto times = read_dream_times(repo);

  gathered dream{.where = where, .request = request};
  // A workflow has the memory and not the code, which must not look as if it had gone.
  if (!where.env["GITHUB_ACTIONS"].empty() && where.branch.empty())
    dream.where.project.checkout /= "not-checked-out";
  take_sessions(dream, marks, wanted);
  GITMEM_TRY(dream.skipped, reason_to_wait(dream, memory, times.last_dream));
  if (!dream.skipped.empty()) {
    dream.sessions.clear();
    dream.leaves_sessions = false;
    dream.full_pass_reason = "skipped";
    return dream;
  }

  GITMEM_TRY(dream.rules, facts::read_conventions(repo));
  GITMEM_TRY(dream.loose_sessions, read_loose_sessions(where, marks));
  GITMEM_TRY(dream.under_review, proposals::edits_under_review(where));
  GITMEM_CHECK(take_proposals(dream, marks));
  GITMEM_CHECK(take_advice(dream));
  if (dream.leaves_sessions)
    dream.full_pass_reason = "postponed";
  else
    plan_full_pass(dream, times.last_full_pass);
  GITMEM_CHECK(look_at_work_tree(dream, memory));
  GITMEM_TRY(auto invalidated, notes::invalidate_artifacts(where, dream.bookkeeping));
  append_all(dream.other_changes, std::move(invalidated));
  take_led_marks(dream);
  dream.inputs = marks.advanced();
  if (marks.has_advanced())
    dream.bookkeeping.emplace_back(marks.store());
  if (dream.full_pass || !dream.bookkeeping.empty())
    dream.bookkeeping.emplace_back(record_dream(where.now));
  if (dream.full_pass)
    dream.bookkeeping.emplace_back(record_full_pass(where.now));
  return dream;
}

}  // namespace gitmem::dream::gather
