#include "pipeline/episodes/episodes.hpp"

#include "config/json.hpp"
#include "messages/base/id.hpp"
#include "pipeline/episodes/parts.hpp"
#include "pipeline/shell/output.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/index/fingerprints.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::episodes {
namespace {

constexpr std::size_t longest_request = 2000;
constexpr std::size_t most_files_listed = 60;

std::string request_of(const stretch& work) {
  constexpr std::size_t least_room = 40;
  std::string words;
  for (const auto& each : work.turns)
    if (words.size() + least_room < longest_request)
      words.append(excerpt_of(each.prompt, longest_request - words.size())).push_back('\n');
  return std::string{trim(words)};
}

std::string first_branch_of(const session_meta& meta) {
  const auto found = std::ranges::find(meta.foreign, "branch", &foreign_keys::value_type::first);
  return found == meta.foreign.end() ? "" : json::parse_or_null(found->second).text();
}

/// A transcript names only the branch on which it started, and git names that of each commit.
void add_commits(const stretch& work, episode& made) {
  for (const auto& each : work.turns)
    for (const auto& ran : work.told.runs_of(each))
      for (auto& shown : commits_made_by(ran)) {
        if (shown.branch != "detached")
          made.branch = std::move(shown.branch);
        made.commits.push_back(
            {std::move(shown.hash), excerpt_of(shown.subject, longest_request / 10)});
      }
}

episode episode_of(const stretch& work, std::string branch) {
  const auto& told = work.told;
  const auto& meta = told.source.meta;
  const auto started = told.evidence_at(work.begin()).time;
  episode made{.id = derived_id(started, format("episode {} {}", meta.id, work.begin())),
               .session = meta.id,
               .first_event = work.begin(),
               .end_event = work.end(),
               .started = started,
               .ended = told.evidence_at(work.end() - 1).time,
               .agent = one_line(meta.tool),
               .branch = std::move(branch),
               .worktree = meta.cwd,
               .headless = meta.headless,
               .title = title_of(work),
               .request = request_of(work),
               .is_planned = std::ranges::any_of(work.turns, &turn::is_plan),
               .outcome = outcome_of(work),
               .cause = cause_of(work),
               .next_steps = next_steps_of(work),
               .postponed = postponed_in(work),
               .decisions = decisions_of(work),
               .edited = told.files_edited(work.begin(), work.end()),
               .errors = errors_of(work)};
  for (const auto& view : told.views)
    if (view.event >= work.begin() && view.event < work.end() &&
        made.read.size() < most_files_listed)
      add_once(made.read, view.path);
  keep_first(made.edited, most_files_listed);
  add_commits(work, made);
  return made;
}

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

}  // namespace

std::vector<episode> episodes_of(const session& source, const fs::path& checkout) {
  const auto told = read_story(source, checkout);
  std::vector<episode> all;
  for (const auto& work : cut_at_new_requests(told))
    all.push_back(episode_of(work, all.empty() ? first_branch_of(source.meta) : all.back().branch));
  return all;
}

bool are_episodes_current(const workspace& where) {
  if (!where.has_project())
    return true;
  if (storage::stamp_of(where.repo().root / storage::episodes_scrub_flag))
    return false;
  const auto index = storage::episode_index::open(where.repo());
  auto known = index ? index->fingerprints() : std::map<std::string, std::int64_t>{};
  return take_outdated(where.repo(), known).empty() && known.empty();
}

result<std::size_t> update_episodes(const workspace& where, bool afresh) {
  const auto repo = where.repo();
  if (!where.has_project() || !storage::is_folder(repo.root) ||
      (!afresh && are_episodes_current(where)))
    return 0;
  const auto update = [&](bool from_nothing) -> result<std::size_t> {
    GITMEM_TRY(const auto index, storage::episode_writer::open(repo, from_nothing));
    auto known = index.fingerprints();
    const auto files = take_outdated(repo, known);
    for (const auto& [gone, fingerprint] : known)
      index.drop(gone);
    for (const auto& file : files) {
      // `doctor` names a session that cannot be read, and it must not hold up the others.
      auto read = storage::read_session(repo, file);
      if (!read && read.error().code == errc::io)
        continue;
      auto source = std::move(read).value_or(session{});
      source.meta.id = file.id;
      index.put(file.id, storage::fingerprint_of(file),
                episodes_of(source, where.project.checkout));
    }
    GITMEM_CHECK(index.save());
    return files.size();
  };
  auto done = update(afresh);
  return done || done.error().code != errc::damaged ? done : update(true);
}

}  // namespace gitmem::episodes
