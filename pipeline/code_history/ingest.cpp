#include "pipeline/code_history/ingest.hpp"

#include <algorithm>
#include <future>

#include "pipeline/code_history/commit_status.hpp"
#include "pipeline/code_history/lineage.hpp"
#include "pipeline/code_history/sources.hpp"

namespace gitmem::code_history {
namespace {

using storage::history_source;

constexpr std::size_t commits_per_batch = 1000;
/// So that opening a session in a huge repository does not start minutes of work.
constexpr std::size_t most_commits_unasked = 20'000;
constexpr std::size_t files_per_report = 200;
constexpr std::size_t most_skips_told = 20;
constexpr std::chrono::hours fresh_for{1};

/// A repository as it is now.
struct seen_source {
  std::string name;
  storage::project_git git;
  std::vector<storage::tip> tips;

  strings tip_hashes() const {
    strings hashes;
    for (const auto& each : tips)
      hashes.push_back(each.hash);
    return hashes;
  }
};

struct repository_survey {
  policy rules;
  std::vector<seen_source> sources;  ///< The project's own comes first.
  strings warnings;

  /// Deepening a shallow clone changes what its oldest commits are known to have done.
  std::string fingerprint() const {
    auto text = rules.fingerprint();
    for (const auto& each : sources)
      for (const auto& hash : each.git.boundary())
        text += hash;
    return format("{:x}", stable_hash(text));
  }

  bool is_reflected_by(const storage::history_index& index) const {
    const auto known = index.sources();
    return index.fingerprint() == fingerprint() && known.size() == sources.size() &&
           std::ranges::all_of(sources, [&](const seen_source& each) {
             return known.contains(each.name) && known.at(each.name).tips == each.tip_hashes();
           });
  }
};

/// An extra repository that cannot be read is a warning; the project's own is an error.
result<repository_survey> survey_repositories(const workspace& where) {
  GITMEM_TRY(auto rules, policy::read(where));
  repository_survey found{.rules = rules, .warnings = rules.warnings()};
  append_all(found.warnings, rules.faults());
  for (const auto& [name, folder] : sources_of(rules, where)) {
    auto git = storage::project_git::open(folder, where.env);
    auto tips = git.and_then(&storage::project_git::tips);
    if (tips)
      found.sources.push_back({name, std::move(*git), std::move(*tips)});
    else if (name.empty())
      return fail(tips.error());
    else
      found.warnings.push_back(format("git.extra_repos: {}", tips.error().message));
  }
  return found;
}

/// Brings one repository's rows up to date.
class source_ingest {
 public:
  source_ingest(const seen_source& source, const policy& rules,
                const storage::history_writer& index, ingest_report& report,
                std::function<result<void>(progress)> reached)
      : source_{source},
        rules_{rules},
        index_{index},
        report_{report},
        reached_{std::move(reached)} {}

  /// Takes in the newest `depth` commits, and all that came since they were last asked for.
  result<void> run(std::size_t depth, const std::string& asked_for, timestamp now) {
    auto known = index_.sources()[source_.name];
    named_ = index_.named(source_.name);
    // An ingest that was cut short has not told of its reverts.
    const auto told_reverts = known.tips.empty() ? strings{} : reverts_in_checkout();
    GITMEM_CHECK(plan(known, depth));
    if (!asked_for.empty() && !contains(added_, asked_for) && !stored(asked_for))
      added_.insert(added_.begin(), asked_for);
    const bool moved = known.tips != source_.tip_hashes() || !added_.empty();
    known.depth = std::max(known.depth, depth);
    if (!added_.empty())  // An ingest that is cut short must be compared in full the next time.
      index_.put_source(source_.name, {{}, known.depth, known.ingested});
    GITMEM_CHECK(add_commits());
    drop_commits();
    if (moved)
      GITMEM_CHECK(place_side_branches(source_.name, source_.tips, source_.git, index_));
    report_.reverts_changed = report_.reverts_changed || reverts_in_checkout() != told_reverts;
    GITMEM_CHECK(update_files());
    index_.put_source(source_.name, {source_.tip_hashes(), known.depth, now});
    return index_.save();
  }

 private:
  std::optional<project_commit> stored(const std::string& hash) const {
    return index_.first({.repo = source_.name, .hash = hash, .with_doubles = true});
  }

  /// A merge brings one that was ingested before, on its branch.
  strings reverts_in_checkout() const {
    constexpr std::size_t most_compared = 100;
    strings hashes;
    for (auto& revert :
         index_.commits({.repo = source_.name, .reverts = true, .limit = most_compared}))
      if (revert.branch.empty())
        hashes.push_back(std::move(revert.hash));
    return hashes;
  }

  /// Clones of a project share the index, and one that is merely behind has given nothing up: it
  /// lacks the commit, or has it on a remote's branch.
  bool is_abandoned(const std::string& hash) const {
    const auto holders =
        source_.git.run({"for-each-ref", "--count=1", "--contains", hash, "refs/remotes"});
    return holders && holders->empty();
  }

  result<void> plan(const history_source& known, std::size_t depth) {
    const auto tips = source_.tip_hashes();
    if (known.tips.empty() || depth > known.depth)
      return compare_all(std::max(known.depth, depth));
    if (known.tips == tips)
      return {};
    auto added = source_.git.list(tips, known.tips);
    auto gone = source_.git.list(known.tips, tips);
    // The old tips may have been collected, or belong to another clone.
    if (!added || !gone)
      return compare_all(known.depth);
    if (known.depth > 0)
      added_ = std::move(*added);
    std::erase_if(added_, [&](const std::string& hash) { return stored(hash).has_value(); });
    gone_ = std::move(*gone);
    return {};
  }

  result<void> compare_all(std::size_t depth) {
    GITMEM_TRY(auto reachable, source_.git.list(source_.tip_hashes(), {}));
    const auto held = index_.hashes(source_.name);
    const auto is_held = [&](const std::string& hash) {
      return std::ranges::binary_search(held, hash);
    };
    for (std::size_t n = 0; n < reachable.size(); ++n)
      if ((n < depth || named_.contains(reachable[n])) && !is_held(reachable[n]))
        added_.push_back(reachable[n]);
    for (const auto& [hash, how] : named_)
      if (how.pinned && !is_held(hash) && !contains(added_, hash) && source_.git.resolve(hash))
        added_.push_back(hash);
    std::ranges::sort(reachable);
    std::ranges::set_difference(held, reachable, std::back_inserter(gone_));
    std::erase_if(gone_, [&](const std::string& hash) {
      return named_.contains(hash) && named_.at(hash).pinned;
    });
    return {};
  }

  /// The oldest go first, so that a revert finds its target. git reads a batch ahead.
  result<void> add_commits() {
    std::ranges::reverse(added_);
    const auto read_from = [this](std::size_t start) {
      const auto rest = std::span{added_}.subspan(start);
      const auto batch = rest.first(std::min(rest.size(), commits_per_batch));
      return read_commits({batch.begin(), batch.end()}, source_.name, source_.git, rules_);
    };
    auto next = std::async(std::launch::deferred, read_from, 0);
    for (std::size_t done = 0; done < added_.size(); done += commits_per_batch) {
      GITMEM_CHECK(reached_({.step = "commits", .done = done, .total = added_.size()}));
      GITMEM_TRY(auto commits, next.get());
      if (done + commits_per_batch < added_.size())
        next = std::async(std::launch::async, read_from, done + commits_per_batch);
      for (auto& commit : commits)
        add_commit(commit);
      GITMEM_CHECK(index_.status());
    }
    return {};
  }

  void add_commit(project_commit& commit) {
    if (const auto asked = named_.find(commit.hash); asked != named_.end() && asked->second.forced)
      commit.skipped.clear();
    index_.add(commit);
    note_undoings(commit, source_.git, index_);
    ++(commit.skipped.empty() ? report_.ingested : report_.skipped);
    if (commit.skipped.empty())
      return;
    report_.skips.insert(report_.skips.begin(), {commit.hash, commit.subject, commit.skipped});
    keep_first(report_.skips, most_skips_told);
  }

  void drop_commits() {
    std::vector<project_commit> dropped;
    for (const auto& hash : gone_)
      if (auto commit = stored(hash)) {
        index_.drop(*commit);
        dropped.push_back(std::move(*commit));
      }
    report_.dropped += dropped.size();
    note_rewrites(dropped, index_);
    for (const auto& commit : dropped)
      if (commit.category == commit_category::revert && is_abandoned(commit.hash))
        report_.dropped_reverts.push_back(commit.hash);
    // A revert that was rebased with its target has found the target's old row.
    if (!dropped.empty())
      for (const auto& revert : index_.commits({.repo = source_.name, .reverts = true}))
        if (index_.reverted_by(revert).empty())
          note_undoings(revert, source_.git, index_);
    report_.reverts_changed = report_.reverts_changed || !report_.dropped_reverts.empty();
  }

  std::set<std::string> edited_files() const {
    const auto listed = source_.git.run({"ls-files", "--modified", "-z"}).value_or("");
    const auto paths = storage::fields_of(listed);
    return {paths.begin(), paths.end()};
  }

  result<void> update_files() {
    auto held = index_.file_versions(source_.name);
    GITMEM_TRY(const auto tracked, covered_files(source_.git, rules_));
    std::optional<std::set<std::string>> edited;
    for (std::size_t n = 0; n < tracked.size(); ++n) {
      const auto& [path, content, executable] = tracked[n];
      const auto& folder = source_.git.folder();
      const auto version = storage::stamp_of(folder / path) ? content : "absent";
      if (const auto old = held.extract(valid_utf8(path)); old && old.mapped() == version)
        continue;
      if (report_.files_read++ % files_per_report == 0)
        GITMEM_CHECK(reached_({.step = "files", .done = n, .total = tracked.size()}));
      auto file = describe_file(folder, path, rules_);
      file.repo = source_.name;
      if (!edited)
        edited = edited_files();
      // What is not committed may be thrown away, so it is read again the next time.
      index_.put_file(file, version == content && edited->contains(path) ? "edited" : version);
    }
    for (const auto& [path, version] : held)
      index_.drop_file(source_.name, path);
    return {};
  }

  const seen_source& source_;
  const policy& rules_;
  const storage::history_writer& index_;
  ingest_report& report_;
  std::function<result<void>(progress)> reached_;
  std::map<std::string, storage::named_commit> named_;
  strings added_;  ///< The newest first.
  strings gone_;
};

/// Records that the commit was asked for, and returns its hash.
result<std::string> name_commit(const ingest_request& request, const seen_source& own,
                                const storage::history_writer& index) {
  GITMEM_TRY(auto hash, own.git.resolve(request.ref));
  GITMEM_TRY(const auto unreachable, own.git.list({hash}, own.tip_hashes()));
  const auto held = index.first({.repo = "", .hash = hash, .with_doubles = true});
  const bool was_forced = index.named("")[hash].forced;
  if (request.force && held && !held->skipped.empty())
    index.drop(*held);
  index.put_named("", hash, {request.force || was_forced, !unreachable.empty()});
  return hash;
}

std::size_t depth_for(const ingest_request& request, const history_source& known) {
  if (request.scope == ingest_scope::commit)
    return 0;
  if (request.scope == ingest_scope::catch_up)
    return known.depth > 0 ? known.depth : most_commits_unasked;
  return std::min(request.count.value_or(history_source::whole), history_source::whole);
}

result<ingest_report> update_history(const ingest_request& request, const workspace& where,
                                     const repository_survey& seen, bool afresh,
                                     const std::function<result<void>(progress)>& reached) {
  GITMEM_TRY(const auto index, storage::history_writer::open(where.repo(), afresh));
  ingest_report report{.warnings = seen.warnings};
  if (index.fingerprint() != seen.fingerprint())
    index.reset(seen.fingerprint());
  auto known = index.sources();
  for (const auto& [name, state] : known)
    if (!contains(seen.sources, name, &seen_source::name))
      index.drop_source(name);
  if (request.scope == ingest_scope::commit) {
    GITMEM_TRY(report.hash, name_commit(request, seen.sources.front(), index));
  }
  for (const auto& source : seen.sources) {
    source_ingest work{source, seen.rules, index, report, reached};
    const auto done = work.run(depth_for(request, known[source.name]),
                               source.name.empty() ? report.hash : "", where.now);
    if (!done && done.error().code == errc::cancelled)
      GITMEM_CHECK(index.save());
    GITMEM_CHECK(done);
  }
  if (const auto asked = index.first({.repo = "", .hash = report.hash, .with_doubles = true});
      asked && !report.hash.empty()) {
    report.skips.clear();
    if (!asked->skipped.empty())
      report.skips.push_back({asked->hash, asked->subject, asked->skipped});
  }
  report.total = index.count({.skipped = false});
  return report;
}

/// Why there is no need to look; empty if there is.
std::string reason_to_rest(const ingest_request& request, const workspace& where,
                           const repository_survey& seen) {
  if (seen.sources.front().tips.empty())
    return "the repository has no commits yet";
  const auto index = open_history(where);
  if (!index || request.force || !seen.is_reflected_by(*index))
    return "";
  const auto own = index->sources()[""];
  const bool may_rest =
      request.scope == ingest_scope::catch_up ||
      (request.if_stale && std::chrono::abs(where.now - own.ingested) < fresh_for);
  return may_rest && own.depth >= depth_for(request, own) ? "the history is up to date" : "";
}

}  // namespace

result<ingest_report> ingest(const ingest_request& request, const workspace& where,
                             const progress_sink& report, const std::stop_token& stop) {
  const bool unasked = request.scope == ingest_scope::catch_up;
  if (unasked && !where.settings.of<config::git_settings>().ingest_on_commit)
    return ingest_report{.idle = "git.ingest_on_commit is off"};
  const auto seen = survey_repositories(where);
  if (!seen && unasked && seen.error().code == errc::not_found)
    return ingest_report{.idle = seen.error().message};
  GITMEM_CHECK(seen);
  if (auto reason = reason_to_rest(request, where, *seen); !reason.empty())
    return ingest_report{.idle = std::move(reason), .warnings = seen->warnings};

  const auto reached = [&](progress step) -> result<void> {
    step.project = where.project.slug;
    report(step);
    if (stop.stop_requested())
      return fail(errc::cancelled, "cancelled; what was finished is kept");
    return {};
  };
  const bool afresh = request.force && request.scope != ingest_scope::commit;
  auto done = update_history(request, where, *seen, afresh, reached);
  if (!done && done.error().code == errc::damaged && !afresh)
    return update_history(request, where, *seen, true, reached);
  return done;
}

bool needs_catching_up(const workspace& where) {
  if (!where.settings.enabled || !where.settings.of<config::git_settings>().ingest_on_commit)
    return false;
  const auto seen = survey_repositories(where);
  if (!seen || seen->sources.front().tips.empty())
    return false;
  const auto index = open_history(where);
  if (!index || !where.has_project())
    return true;
  const auto known = index->sources();
  return !known.contains("") || index->fingerprint() != seen->fingerprint() ||
         (known.at("").depth > 0 && !seen->is_reflected_by(*index));
}

}  // namespace gitmem::code_history
