#include "pipeline/episodes/episodes.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/index/fingerprints.hpp"
#include "storage/os/parallel.hpp"
#include "storage/sessions/reading.hpp"

// Keeps the index of episodes up to the sessions.
namespace gitmem::episodes {
namespace {

/// They are derived without the index's lock, so that a backlog holds up no turn.
constexpr std::size_t sessions_a_transaction = 128;

struct due_session {
  session_file file;
  storage::session_progress read;
};

/// The sessions that the index does not have as they are. Those that are gone stay in `known`.
std::vector<session_file> take_outdated(const repo_ref& repo,
                                        std::map<std::string, std::int64_t>& known) {
  auto files = storage::list_sessions(repo);
  std::erase_if(files, [&](const session_file& file) {
    const auto entry = known.extract(file.id);
    return entry && entry.mapped() == storage::fingerprint_of(file);
  });
  return files;
}

/// Also drops the sessions that are gone.
result<std::vector<due_session>> find_due(const repo_ref& repo, const update_scope& scope) {
  GITMEM_TRY(const auto index, storage::episode_writer::open(repo, scope.afresh));
  std::vector<session_file> files;
  if (scope.only && !storage::stamp_of(repo.root / storage::episodes_scrub_flag)) {
    for (const auto& id : *scope.only)
      if (auto file = storage::find_session(repo, id))
        files.push_back(std::move(*file));
  } else {
    auto known = index.fingerprints();
    files = take_outdated(repo, known);
    for (const auto& [gone, fingerprint] : known)
      index.drop(gone);
  }
  std::vector<due_session> due;
  for (auto& file : files)
    if (auto read = index.progress_of(file.id); read.fingerprint != storage::fingerprint_of(file))
      due.push_back({std::move(file), std::move(read)});
  GITMEM_CHECK(index.save());
  return due;
}

/// Of a session that has only grown, all episodes but the last are final.
std::optional<storage::derived_episodes> derive(const due_session& due, const workspace& where) {
  const auto repo = where.repo();
  const auto& [file, read] = due;
  if (file.archived && storage::is_archive_at_size(repo, file, storage::size_in_seal(read.seal)))
    return storage::derived_episodes{file.id, storage::fingerprint_of(file), "",
                                     std::numeric_limits<std::int32_t>::max()};
  const bool goes_on = read.last.size() > 1 && storage::size_before_growth(repo, file, read.seal);
  const auto first = goes_on ? read.last.front().first_event : 0;
  const auto is_first = [&](const storage::session_position& at, const event&) {
    return at.events <= first;
  };
  auto seal = storage::seal_of(repo, file);
  auto source =
      goes_on ? storage::read_session_end(repo, file, is_first) : storage::read_session(repo, file);
  // `doctor` names a session that cannot be read, and it must not hold up the others.
  if (!source && source.error().code == errc::io)
    return std::nullopt;
  return storage::derived_episodes{
      file.id, storage::fingerprint_of(file), std::move(seal), source ? first : 0,
      episodes_of(std::move(source).value_or(session{}), where.project.checkout,
                  goes_on ? &read.last.back() : nullptr)};
}

result<void> update_some(std::span<const due_session> due, const workspace& where) {
  std::vector<std::optional<storage::derived_episodes>> derived(due.size());
  storage::in_parallel(due.size(), [&](std::size_t n) { derived[n] = derive(due[n], where); });
  GITMEM_TRY(const auto index, storage::episode_writer::open(where.repo(), false));
  for (std::size_t n = 0; n < due.size(); ++n) {
    // Meanwhile another update may have been quicker, or a purge may have taken the session.
    const auto& [file, read] = due[n];
    const auto stamp = storage::stamp_of(where.repo().root / file.path);
    if (const auto& made = derived[n];
        made && stamp &&
        (index.progress_of(file.id).fingerprint == read.fingerprint ||
         (made->from_event == 0 && stamp == file.stamp)))
      index.put(*made);
  }
  return index.save();
}

result<std::size_t> update(const workspace& where, const update_scope& scope) {
  GITMEM_TRY(const auto due, find_due(where.repo(), scope));
  for (std::span left{due}; !left.empty();) {
    const auto some = left.first(std::min(left.size(), sessions_a_transaction));
    GITMEM_CHECK(update_some(some, where));
    left = left.subspan(some.size());
  }
  return due.size();
}

}  // namespace

bool are_episodes_current(const workspace& where) {
  if (!where.has_project())
    return true;
  if (storage::stamp_of(where.repo().root / storage::episodes_scrub_flag))
    return false;
  const auto index = storage::episode_index::open(where.repo());
  auto known = index ? index->fingerprints() : std::map<std::string, std::int64_t>{};
  return take_outdated(where.repo(), known).empty() && known.empty();
}

result<std::size_t> update_episodes(const workspace& where, const update_scope& scope) {
  if (!where.has_project() || !storage::is_folder(where.repo().root))
    return 0;
  auto done = update(where, scope);
  return done || done.error().code != errc::damaged ? done : update(where, {.afresh = true});
}

}  // namespace gitmem::episodes
