#include "pipeline/code_history/commit_status.hpp"

#include <algorithm>

#include "pipeline/code_history/messages.hpp"
#include "pipeline/code_history/sources.hpp"

namespace gitmem::code_history {
namespace {

std::optional<project_commit> undoer_within(int steps, const project_commit& commit, undoing how,
                                            const storage::history_index& index) {
  for (auto& undoer : steps > 0 ? index.undoers(commit, how) : std::vector<project_commit>{})
    if ((undoer.branch.empty() || undoer.branch == commit.branch) &&
        !undoer_within(steps - 1, undoer, undoing::reverted, index))
      return std::move(undoer);
  return std::nullopt;
}

}  // namespace

result<storage::history_index> open_history(const workspace& where) {
  return storage::history_index::open(where.repo());
}

std::optional<project_commit> undoer_of(const project_commit& commit, undoing how,
                                        const storage::history_index& index) {
  constexpr int longest_back_and_forth = 12;
  return undoer_within(longest_back_and_forth, commit, how, index);
}

feature feature_of(project_commit commit, const storage::history_index& index) {
  using enum feature_status;
  if (const auto revert = undoer_of(commit, undoing::reverted, index))
    return {std::move(commit), deprecated,
            format("tried and undone: reverted in {}", revert->short_hash())};
  if (const auto removal = undoer_of(commit, undoing::removed, index))
    return {std::move(commit), deprecated, format("retired in {}", removal->short_hash())};
  if (auto why = format("on {}, not merged here", commit.branch); !commit.branch.empty())
    return {std::move(commit), planned, std::move(why)};
  if (only_announces(commit.subject))
    return {std::move(commit), planned, "only begun"};
  return {std::move(commit)};
}

std::string remark_on(const project_commit& commit, const storage::history_index& index) {
  auto remark = feature_of(commit, index).why;
  return remark.empty() && !commit.skipped.empty() ? "skipped: " + commit.skipped : remark;
}

result<std::vector<feature>> features(const workspace& where) {
  GITMEM_TRY(const auto index, open_history(where));
  std::vector<feature> found;
  for (auto& commit : index.commits({.skipped = false, .features = true}))
    found.push_back(feature_of(std::move(commit), index));
  GITMEM_CHECK(index.status());
  return found;
}

result<std::vector<project_file>> files(const workspace& where) {
  GITMEM_TRY(const auto index, open_history(where));
  auto found = index.files();
  for (auto& file : found)
    file.purpose = purpose_of(file);
  GITMEM_CHECK(index.status());
  return found;
}

result<std::vector<project_commit>> commits_of_path(std::string_view path, std::size_t limit,
                                                    const workspace& where) {
  GITMEM_TRY(const auto index, open_history(where));
  storage::commit_query wanted{.repo = "", .skipped = false, .limit = limit};
  if (!path.empty())
    wanted.path = path;
  auto found = index.commits(wanted);
  GITMEM_CHECK(index.status());
  return found;
}

result<history_totals> totals(const storage::memory& memory, const workspace& where) {
  GITMEM_TRY(const auto index, open_history(where));
  GITMEM_TRY(const auto decided, facts::decisions(memory));
  GITMEM_TRY(const auto traps, facts::anti_patterns(memory));
  history_totals sums{.commits = index.count({.skipped = false}),
                      .skipped = index.count({.skipped = true}),
                      .features = index.count({.skipped = false, .features = true}),
                      .files = index.file_count(),
                      .decisions = decided.size(),
                      .anti_patterns = traps.size(),
                      .last_skip = index.first({.skipped = true})};
  if (const auto sources = index.sources(); sources.contains(""))
    sums.last_ingest = sources.at("").ingested;
  // A damaged index is an empty one here: the next command that needs it makes it anew.
  return sums;
}

}  // namespace gitmem::code_history
