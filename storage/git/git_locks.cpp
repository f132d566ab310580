#include "storage/git/git_locks.hpp"

#include <algorithm>
#include <thread>

#include "storage/os/system.hpp"

namespace gitmem::storage::inline git {
namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

/// A git in a container, or another user's, cannot be seen; its locks come and go faster than this.
constexpr auto time_to_go_stale = 1s;

using lock_state = std::pair<fs::path, std::optional<file_stamp>>;

std::vector<fs::path> locks_in(const fs::path& git_folder, git_locks which) {
  const bool of_commits = which == git_locks::of_commits;
  std::vector<fs::path> locks;
  for (const auto* file : of_commits ? std::array{"index.lock", "HEAD.lock"}
                                     : std::array{"config.lock", "packed-refs.lock"})
    if (stamp_of(git_folder / file))
      locks.push_back(git_folder / file);
  const auto refs = git_folder / (of_commits ? "refs/heads" : "refs/remotes");
  for (const auto& file : list_files(refs, ".lock", depth::recursive))
    locks.push_back(refs / file);
  return locks;
}

std::vector<lock_state> states_of(const std::vector<fs::path>& locks) {
  std::vector<lock_state> states;
  states.reserve(locks.size());
  for (const auto& lock : locks)
    states.emplace_back(lock, stamp_of(lock));
  return states;
}

/// Git closes a lock file long before it lets go of it, as while a commit's editor is open.
bool is_git_at_work(const system::process& other, const fs::path& root) {
  const auto program = other.name();
  return (program == "git" || program.starts_with("git-")) &&
         ((other.folder() / "").native().starts_with((root / "").native()) ||
          contains(other.arguments(), (root / ".git").native()));
}

/// The id of a process that may own one of the locks; empty if there is none.
std::string possible_owner(const fs::path& root, const std::vector<fs::path>& locks) {
  const auto is_lock = [&](const fs::path& file) { return contains(locks, file); };
  for (const auto& other : system::all_processes())
    if (is_git_at_work(other, root) || std::ranges::any_of(other.open_files(), is_lock))
      return std::to_string(other.id);
  return "";
}

}  // namespace

result<void> remove_stale_locks(const fs::path& root, git_locks which,
                                std::chrono::milliseconds patience) {
  std::error_code ignored;
  const auto real_root = fs::weakly_canonical(root, ignored);
  std::vector<lock_state> seen;
  const auto began = clock::now();
  for (auto seen_since = began;; std::this_thread::sleep_for(50ms)) {
    const auto locks = locks_in(real_root / ".git", which);
    if (locks.empty())
      return {};
    // Asked before the locks are looked at again, so that none is a newcomer's.
    const auto owner = possible_owner(real_root, locks);
    if (auto states = states_of(locks); states != seen) {
      seen = std::move(states);
      seen_since = clock::now();
    }
    if (owner.empty() && clock::now() - seen_since >= time_to_go_stale) {
      for (const auto& lock : locks)
        fs::remove(lock, ignored);
      return {};
    }
    if (clock::now() >= began + patience + (owner.empty() ? 2 * time_to_go_stale : 0s))
      return fail(errc::timeout, "git{} is at work in {}; try again when it has ended",
                  owner.empty() ? "" : format(" (process {})", owner), root.string());
  }
}

}  // namespace gitmem::storage::inline git
