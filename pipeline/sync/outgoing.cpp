#include <utility>

#include "messages/model/changeset.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/outgoing_tree.hpp"

namespace gitmem::sync {
namespace {

constexpr std::size_t most_paths_in_a_message = 50;

/// One commit on top of the remote's, or in place of all of them. Empty if there is no news.
result<std::string> commit_of(const outgoing_tree& load, const storage::file_tree& theirs,
                              const repo_view& repo, const run& current) {
  const auto parent = current.replaces_remote ? "" : current.theirs;
  auto changed = differing_paths(load.files, theirs);
  if (changed.empty() && !parent.empty())
    return std::string{};
  const auto subject = format("umx: share {}", counted(changed.size(), "file"));
  // The name of a file that was purged is part of what is to go.
  std::erase_if(changed, [&](const std::string& path) { return !load.files.contains(path); });
  keep_first(changed, most_paths_in_a_message);
  GITMEM_TRY(const auto tree, repo.objects.write_tree(load.files));
  return repo.objects.write_commit(tree, parent.empty() ? strings{} : strings{parent},
                                   format("{}\n\n{}", subject, join(changed, "\n")));
}

/// A conflict that a person's own merge left in a fact file would spread to every machine.
result<void> check_for_markers(const repo_view& repo, const storage::file_tree& theirs,
                               const fs::path& root) {
  GITMEM_TRY(const auto ours, repo.objects.files_of(repo.head));
  for (const auto& [path, file] : ours) {
    const auto known = theirs.find(path);
    if (kind_of(path) != file_kind::facts || (known != theirs.end() && known->second == file))
      continue;
    GITMEM_TRY(const auto content, repo.objects.read(file.blob));
    if (content.starts_with("<<<<<<< ") || contains(content, "\n<<<<<<< "))
      return fail(
          errc::refused,
          "nothing was pushed, since git left a conflict in {}; keep one side, and sync again",
          (root / path).string());
  }
  return {};
}

}  // namespace

result<writes> inspect_outgoing(run& current) {
  GITMEM_TRY(auto repo, repo_view::open(current));
  const auto with_state = [&] {
    return changeset{
        current.repo(), "umx: sync", {put_file{storage::sync_state_file, repo.state.encode()}}};
  };
  current.next = step::finish;
  if (current.request.pull_only || repo.objects.reaches(current.theirs, repo.head))
    return writes{};
  if (current.request.rewrites_history && !std::exchange(current.has_rewritten, true)) {
    GITMEM_TRY(auto rewrite, rewrite_as_pushed(current));
    repo.state.kept.clear();
    current.next = step::summarise;
    return writes{std::move(rewrite), with_state()};
  }
  GITMEM_TRY(const auto theirs, repo.objects.files_of(current.theirs));
  GITMEM_CHECK(check_for_markers(repo, theirs, current.repo().root));
  GITMEM_TRY(auto load, pack(repo, theirs, current));
  GITMEM_TRY(current.outgoing, commit_of(load, theirs, repo, current));
  if (!current.outgoing.empty())
    current.next = step::push;
  current.report.redacted = std::move(load.redacted);
  if (load.kept_sessions.empty())
    return writes{};
  current.report.sessions_kept += load.kept_sessions.size();
  append_all(repo.state.kept, std::move(load.kept_sessions));
  return writes{with_state()};
}

filter_history drop_unreachable_objects() {
  return {std::make_shared<const history_filter>(
      history_filter{.concerns = [](std::string_view /*path*/) { return false; }})};
}

result<writes> record_push(run& current) {
  GITMEM_TRY(auto repo, repo_view::open(current));
  repo.state.merged = current.outgoing;
  changeset recorded{current.repo(),
                     "umx: sync, shared",
                     {put_file{storage::sync_state_file, repo.state.encode()}}};
  // The fetch has brought back the objects that the rewrite had dropped.
  if (current.replaces_remote)
    recorded.operations.emplace_back(drop_unreachable_objects());
  // What was pushed holds nothing that we lack. As an ancestor it is the base of the next merge.
  recorded.operations.emplace_back(record_merge{repo.head, current.outgoing});
  current.next = step::finish;
  return writes{std::move(recorded)};
}

}  // namespace gitmem::sync
