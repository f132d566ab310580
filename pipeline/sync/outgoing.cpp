#include <algorithm>
#include <set>

#include "config/sync_settings.hpp"
#include "messages/history_filter.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/private_texts.hpp"
#include "pipeline/sync/steps.hpp"
#include "storage/purged.hpp"

namespace gitmem::sync {
namespace {

using storage::file_tree;

constexpr std::size_t most_paths_in_a_message = 50;

/// What a push would send.
struct shipment {
  std::string commit;  ///< Empty if the remote has all that it may have.
  std::vector<std::pair<std::string, storage::stored_file>> files;
  strings messages;
};

class shipper {
 public:
  shipper(const repo_view& repo, const run& current, const file_tree& theirs,
          storage::purged_sessions purged)
      : repo_{repo},
        settings_{current.where.settings.of<config::sync_settings>()},
        parent_{current.replaces_remote ? "" : current.theirs},
        theirs_{theirs},
        purged_{std::move(purged)} {}

  /// Our commits, if all of them may go.
  result<shipment> pack() const {
    if (keeps_sessions() || !repo_.state.held.empty() || !repo_.state.kept.empty())
      return snapshot();
    shipment history{repo_.head};
    GITMEM_TRY(const auto commits, repo_.objects.commits_after(parent_, repo_.head));
    for (const auto& commit : commits) {
      GITMEM_TRY(auto files, repo_.objects.files_new_in(commit.id));
      if ((settings_.require_signed_commits && !commit.is_signed) ||
          std::ranges::any_of(files, [this](const auto& file) { return is_purged(file.first); }))
        return snapshot();
      history.messages.push_back(commit.message);
      append_all(history.files, std::move(files));
    }
    return history;
  }

 private:
  bool keeps_sessions() const { return settings_.sessions == config::session_sharing::keep; }

  bool stays_here(const std::string& path) const {
    return holds_sessions(kind_of(path)) && (keeps_sessions() || contains(repo_.state.kept, path));
  }

  bool is_purged(const std::string& path) const {
    return path.starts_with("sessions/") && purged_.holds(fs::path{path}.stem().native());
  }

  /// One commit on top of the remote's, with those of our files that may go.
  result<shipment> snapshot() const {
    GITMEM_TRY(auto files, repo_.objects.files_of(repo_.head));
    for (const auto& path : differing_paths(files, theirs_))
      if ((stays_here(path) && !is_purged(path)) || kind_of(path) == file_kind::machine_local ||
          contains(repo_.state.held,
                   held_entry(path, file_at(theirs_, path), file_at(files, path))))
        set_file(files, path, file_at(theirs_, path));
    auto changed = differing_paths(files, theirs_);
    shipment one;
    if (changed.empty() && !parent_.empty())
      return one;
    for (const auto& path : changed)
      if (files.contains(path))
        one.files.emplace_back(path, files.at(path));
    const auto subject = format("umx: share {}", counted(changed.size(), "file"));
    keep_first(changed, most_paths_in_a_message);
    GITMEM_TRY(const auto tree, repo_.objects.write_tree(files));
    GITMEM_TRY(one.commit,
               repo_.objects.write_commit(tree, parent_.empty() ? strings{} : strings{parent_},
                                          format("{}\n\n{}", subject, join(changed, "\n"))));
    return one;
  }

  const repo_view& repo_;
  const config::sync_settings& settings_;
  std::string parent_;
  const file_tree& theirs_;
  storage::purged_sessions purged_;
};

bool is_never_shared(std::string_view path) {
  return path.starts_with("local/");
}

/// The paths that may not go as they are. What the remote has already is no news.
result<strings> unfit_paths(const shipment& load, const file_tree& theirs, const repo_view& repo,
                            scrubber& secrets) {
  std::set<std::string> seen;
  std::set<std::string> unfit;
  for (const auto& [path, file] : load.files) {
    if (unfit.contains(path) || !file.is_regular() || file_at(theirs, path) == file)
      continue;
    if (seen.insert(path).second) {
      GITMEM_TRY(const auto known, content_at(theirs, path, repo.objects));
      secrets.accept(path, known);
    }
    GITMEM_TRY(const auto content, content_at({{path, file}}, path, repo.objects));
    if (is_never_shared(path) || secrets.clean(path, content) != content)
      unfit.insert(path);
  }
  for (const auto& message : load.messages)
    if (secrets.clean_message(message) != message)
      unfit.insert("(commit messages)");
  return strings{unfit.begin(), unfit.end()};
}

changeset rewrite_without(const strings& unfit, scrubber secrets, const run& current) {
  const auto shared = std::make_shared<scrubber>(std::move(secrets));
  history_filter filter{
      .file =
          [shared](std::string_view path, std::string_view content) {
            return is_never_shared(path) ? std::nullopt
                                         : std::optional{shared->clean(path, content)};
          },
      .message = [shared](std::string_view message) { return shared->clean_message(message); },
      .concerns = [unfit](std::string_view path) { return contains(unfit, path); }};
  return {current.repo(),
          "umx: rewrite history",
          {filter_history{std::make_shared<const history_filter>(std::move(filter))}}};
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
  const auto again_with_state = [&] {
    current.next = step::inspect;
    return writes{
        {current.repo(), "umx: sync", {put_file{storage::sync_state_file, repo.state.encode()}}}};
  };
  current.next = step::conclude;
  if (current.request.pull_only || repo.objects.reaches(current.theirs, repo.head))
    return writes{};
  if (current.request.rewrites_history && !std::exchange(repo.state.kept, {}).empty())
    return again_with_state();
  GITMEM_TRY(const auto theirs, repo.objects.files_of(current.theirs));
  GITMEM_CHECK(check_for_markers(repo, theirs, current.repo().root));
  GITMEM_TRY(auto purged, storage::purged_sessions::read(current.repo()));
  GITMEM_TRY(const auto load, shipper{repo, current, theirs, std::move(purged)}.pack());
  if (load.commit.empty())
    return writes{};

  // What 0.9.2 committed was redacted less, and its summaries quoted private facts.
  const bool is_first = !repo.state.has_pushed;
  GITMEM_TRY(const auto texts, find_private_texts(current, is_first));
  GITMEM_TRY(auto secrets, scrubber::create(current.where.settings, texts, is_first));
  GITMEM_TRY(auto unfit, unfit_paths(load, theirs, repo, secrets));
  if (unfit.empty()) {
    current.outgoing = load.commit;
    current.next = step::push;
    return writes{};
  }
  if (current.request.rewrites_history && !std::exchange(current.has_rewritten, true)) {
    current.next = step::summarise;
    return writes{rewrite_without(unfit, std::move(secrets), current)};
  }
  // An agent that saves a private fact mentions it in its session, which must not hold up the rest.
  if (!is_first && !current.request.rewrites_history &&
      std::ranges::all_of(unfit, [](const auto& path) { return holds_sessions(kind_of(path)); })) {
    current.report.sessions_kept += unfit.size();
    append_all(repo.state.kept, std::move(unfit));
    return again_with_state();
  }
  current.report.paths = std::move(unfit);
  stop(current, sync_status::failed,
       "nothing was pushed, since the history holds private text or secrets. `gitmem sync "
       "--rewrite-history` takes them out of the commits that are still to go; your private facts "
       "stay as they are");
  return writes{};
}

result<writes> record_push(run& current) {
  GITMEM_TRY(auto repo, repo_view::open(current));
  repo.state.merged = current.outgoing;
  repo.state.has_pushed = true;
  changeset recorded{current.repo(),
                     "umx: sync, shared",
                     {put_file{storage::sync_state_file, repo.state.encode()}}};
  // The fetch has brought back the objects that the rewrite had dropped.
  if (current.replaces_remote)
    recorded.operations.emplace_back(filter_history{std::make_shared<const history_filter>(
        history_filter{.concerns = [](std::string_view /*path*/) { return false; }})});
  // A snapshot holds nothing that we lack. As an ancestor it is the base of the next merge.
  if (!repo.objects.reaches(repo.head, current.outgoing))
    recorded.operations.emplace_back(record_merge{repo.head, current.outgoing});
  current.next = step::conclude;
  return writes{std::move(recorded)};
}

}  // namespace gitmem::sync
