#include "storage/turns/update.hpp"

#include <set>
#include <unordered_map>

#include "config/limits.hpp"
#include "config/schema.hpp"
#include "messages/base/id.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/parallel.hpp"
#include "storage/turns/segment_builder.hpp"
#include "storage/turns/session_indexing.hpp"

namespace gitmem::storage::inline turns {
namespace {

/// Bounds a builder's memory, and what is written again when one session is dropped.
constexpr std::uint64_t most_session_bytes_a_segment = 24 * limits::mb;
constexpr std::uint64_t fewest_session_bytes_a_thread = limits::mb;
/// Each segment costs every term a search, so small ones are merged when there are too many.
constexpr std::size_t small_segment = limits::mb / 2;
constexpr std::size_t most_small_segments = 8;

std::uint64_t unread_bytes(const indexed_session& session) {
  constexpr std::uint64_t usual_compression = 5;
  return (session.file.stamp.size * (session.file.archived ? usual_compression : 1)) -
         session.read.offset;
}

/// Runs of sessions of about equal size, enough of them for every core.
std::vector<std::span<indexed_session* const>> runs_of(const std::vector<indexed_session*>& due) {
  std::uint64_t total = 0;
  for (const auto* each : due)
    total += unread_bytes(*each);
  const auto wanted =
      std::clamp(total / core_count(), fewest_session_bytes_a_thread, most_session_bytes_a_segment);
  std::vector<std::span<indexed_session* const>> runs;
  for (auto next = due.begin(); next != due.end();) {
    const auto first = next;
    for (std::uint64_t bytes = 0; next != due.end() && bytes < wanted; ++next)
      bytes += unread_bytes(**next);
    runs.emplace_back(first, next);
  }
  return runs;
}

class turns_update {
 public:
  turns_update(const repo_ref& repo, turns_snapshot before)
      : repo_{repo}, listed_{std::move(before.listed)}, old_segments_{std::move(before.segments)} {}

  result<contents> run(const session_changes& changes) && {
    dropped_.insert(changes.gone.begin(), changes.gone.end());
    std::erase_if(listed_.sessions,
                  [&](const auto& each) { return dropped_.contains(each.number); });
    const auto due = take_changed(changes.changed);
    const auto runs = runs_of(due);
    const auto merges = plan_merges();
    for (const auto& merged : merges)
      if (!std::ranges::all_of(merged, &segment::is_whole))
        return fail(errc::damaged, "a segment of the turn index is damaged");
    std::vector<result<std::string>> names(runs.size() + merges.size());
    in_parallel(names.size(), [&](std::size_t n) {
      segment_builder built;
      if (n < runs.size())
        for (auto* session : runs[n])
          index_session(repo_, *session, built);
      else
        for (const auto* old : merges[n - runs.size()])
          built.add_segment(*old,
                            [&](std::int64_t session) { return !dropped_.contains(session); });
      names[n] = store(std::move(built));
    });
    for (auto& name : names) {
      GITMEM_CHECK(name);
      if (!name->empty())
        listed_.segments.push_back(std::move(*name));
    }
    return std::move(listed_);
  }

 private:
  /// Returns the sessions that have turns to be read.
  std::vector<indexed_session*> take_changed(const std::vector<session_file>& files) {
    auto& sessions = listed_.sessions;
    sessions.reserve(sessions.size() + files.size());
    std::unordered_map<std::string, indexed_session*> known;
    for (auto& each : sessions)
      known.emplace(each.id(), &each);
    std::vector<indexed_session*> due;
    for (const auto& file : files) {
      const auto found = known.find(file.id);
      if (found == known.end()) {
        const auto number = (sessions.empty() ? 0 : sessions.back().number) + 1;
        due.push_back(&sessions.emplace_back(indexed_session{number, file}));
        continue;
      }
      auto& session = *found->second;
      const auto change = change_of(repo_, session, file);
      session.file = file;
      if (change == session_change::rewritten) {
        dropped_.insert(session.number);
        session = {session.number, file};
      }
      if (change != session_change::archived)
        due.push_back(&session);
    }
    return due;
  }

  /// The old segments that each new one replaces. They leave the contents.
  std::vector<std::vector<const segment*>> plan_merges() {
    const auto is_small = [](const segment& each) { return each.bytes() < small_segment; };
    const bool merges_small =
        std::cmp_greater(std::ranges::count_if(old_segments_, is_small), most_small_segments);
    std::vector<std::vector<const segment*>> merges(1);
    strings kept;
    for (std::size_t n = 0; n < old_segments_.size(); ++n)
      if (const auto& old = old_segments_[n]; merges_small && is_small(old))
        merges.front().push_back(&old);
      else if (std::ranges::any_of(dropped_, [&](auto gone) { return !old.rows_of(gone).empty(); }))
        merges.push_back({&old});
      else
        kept.push_back(listed_.segments[n]);
    listed_.segments = std::move(kept);
    std::erase(merges, std::vector<const segment*>{});
    return merges;
  }

  /// Returns the file's name; none for a segment without turns.
  result<std::string> store(segment_builder built) const {
    if (built.empty())
      return "";
    auto name = new_id();
    GITMEM_CHECK(replace_file(turns_folder(repo_) / name, std::move(built).finish()));
    return name;
  }

  const repo_ref& repo_;
  contents listed_;
  std::vector<segment> old_segments_;
  std::set<std::int64_t> dropped_;
};

/// Empty if it cannot be used.
turns_snapshot stored_index(const repo_ref& repo, turns_effort effort) {
  auto listed = effort == turns_effort::from_scratch ? contents{} : read_contents(repo);
  auto segments = open_segments(repo, listed);
  if (!segments ||
      (effort == turns_effort::checksums && !std::ranges::all_of(*segments, &segment::is_whole)))
    return {};
  return {std::move(listed), std::move(*segments)};
}

}  // namespace

result<turns_snapshot> update_turns(const repo_ref& repo, turns_effort effort) {
  if (!is_folder(repo.root))
    return turns_snapshot{};
  GITMEM_CHECK(config::check_schema(repo));
  GITMEM_TRY(const auto lock,
             lock_file(repo.root / "local/index.turns.lock", std::chrono::minutes{10}));
  auto index = stored_index(repo, effort);
  const auto changes = changes_since(index.listed, repo);
  // Files that the contents do not name may hold a session that is gone.
  if (changes.empty() && list_files(turns_folder(repo), "").size() <= index.segments.size() + 1)
    return index;
  auto listed = turns_update(repo, std::move(index)).run(changes);
  if (!listed && listed.error().code == errc::damaged)
    listed = turns_update(repo, {}).run(changes_since({}, repo));
  GITMEM_CHECK(listed);
  GITMEM_CHECK(write_contents(repo, *listed));
  GITMEM_TRY(auto segments, open_segments(repo, *listed));
  return turns_snapshot{std::move(*listed), std::move(segments)};
}

}  // namespace gitmem::storage::inline turns
