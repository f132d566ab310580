#include "pipeline/proposals/divert.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "messages/base/id.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/proposals/posting.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::proposals {
namespace {

template <class Operation>
bool has_operation(const changeset& changes) {
  return std::ranges::any_of(changes.operations, [](const operation& step) {
    return std::holds_alternative<Operation>(step);
  });
}

/// Sorts a changeset's operations into those that need a review and the rest.
class sorter {
 public:
  explicit sorter(const repo_ref& repo) : files_{work_tree_of(repo)} {}

  result<void> take(const operation& step) {
    GITMEM_TRY(
        const bool is_proposed,
        std::visit([this](const auto& each) -> result<bool> { return this->sort(each); }, step));
    if (!is_proposed)
      rest.push_back(step);
    return {};
  }

  delta finish(timestamp now) {
    strings paths;
    for (const auto& [path, content] : written_)
      paths.push_back(path);
    const snapshot after{files_.repo, [this](const std::string& path) { return content_of(path); }};
    fold(proposed_, difference(paths, files_, after, now));
    return std::move(proposed_);
  }

  bool has_proposed() const { return !proposed_.empty() || !written_.empty(); }

  std::vector<operation> rest;
  std::vector<fact> once_private;  ///< A rejection would leave nothing of these.

 private:
  bool sort(const add_fact& step) {
    if (!is_local(step.added.place))
      take_edit(proposed_.facts, {.after = step.added, .restores = step.restores});
    return !is_local(step.added.place);
  }

  /// A fact that moves into git or out of it is two edits, of which the local one is made at once.
  bool sort(const revise_fact& step) {
    const auto& [before, after] = step;
    if (is_local(before.place) && is_local(after.place))
      return false;
    if (!is_local(before.place) && !is_local(after.place) && before.id == after.id) {
      proposed_.facts.revise(before, after);
      return true;
    }
    if (before.place.scope == fact_scope::project_private)
      once_private.push_back(before);
    if (const remove_fact leaving{before, removal_reason::retract}; !sort(leaving))
      rest.emplace_back(leaving);
    if (const add_fact arriving{after}; !sort(arriving))
      rest.emplace_back(arriving);
    return true;
  }

  bool sort(const remove_fact& step) {
    if (!is_local(step.before.place))
      proposed_.facts.remove(step.before, step.reason);
    return !is_local(step.before.place);
  }

  bool sort(const add_tombstone& step) {
    if (!step.local)
      proposed_.tombstones.push_back(storage::encode_tombstone(step.added));
    return !step.local;
  }

  result<bool> sort(const put_file& step) {
    if (!is_governed_path(step.path))
      return false;
    const auto* staged = std::get_if<staged_file>(&step.content);
    GITMEM_TRY(written_[step.path], staged != nullptr ? storage::read_file(**staged)
                                                      : std::get<std::string>(step.content));
    return true;
  }

  bool sort(const append_line& step) {
    if (is_governed_path(step.path))
      written_[step.path] = format("{}{}\n", content_of(step.path), trim(step.line, "\n"));
    return is_governed_path(step.path);
  }

  bool sort(const remove_file& step) {
    if (is_governed_path(step.path))
      written_[step.path].clear();
    return is_governed_path(step.path);
  }

  static bool sort(const auto& /*any_other_operation*/) { return false; }

  std::string content_of(const std::string& path) const {
    const auto found = written_.find(path);
    return found == written_.end() ? files_.read(path) : found->second;
  }

  snapshot files_;
  delta proposed_;
  std::map<std::string, std::string> written_;
};

/// What people have changed in the governed files, and the operations that put those files back.
result<delta> take_hand_edits(const repo_ref& repo, const workspace& where,
                              std::vector<operation>& restoring) {
  GITMEM_TRY(const auto git, storage::git_repo::open(repo.root));
  GITMEM_TRY(auto paths, git.changed_paths());
  std::erase_if(paths, [](const std::string& path) { return !is_governed_path(path); });
  if (paths.empty())
    return delta{};
  const snapshot committed{repo.kind, [&](const std::string& path) { return git.committed(path); }};
  const auto edited = work_tree_of(repo);
  for (const auto& path : paths)
    if (const auto content = edited.read(path); valid_utf8(content) != content)
      return fail(errc::invalid, "{} is not UTF-8; save it as that", (repo.root / path).string());
  put_back(paths, committed, edited, restoring);

  return redacted(difference(paths, committed, edited, where.now), where);
}

/// Moves to the person's proposal what the job does to the facts that they edited.
void join_hand_edits(delta& by_hand, delta& by_job) {
  delta others{.files = by_job.files};
  for (auto& edit : by_job.facts.all()) {
    if (edit.after)
      edit.after->hand_edited = false;
    if (edit.before)
      edit.before->hand_edited = false;
    delta one;
    take_edit(one.facts, edit);
    fold(by_hand.facts.find(subject_of(edit).id) != nullptr ? by_hand : others, one);
  }
  for (const auto& line : by_job.tombstones) {
    const auto id = json::parse_or_null(line)["fact_id"].text();
    (by_hand.facts.find(id) != nullptr ? by_hand : others).tombstones.push_back(line);
  }
  by_job = std::move(others);
}

std::string branch_by_message(std::string_view message, const delta& changes, timestamp now) {
  const auto subject = message.substr(0, message.find('\n'));
  const auto words = subject.substr(subject.starts_with("umx: ") ? 5 : 0);
  const auto verb = words.substr(0, words.find(' '));
  const auto edits = changes.facts.all();
  if (verb == "forget" && edits.size() > 1)
    return branch_for(kinds::forget, "topic-" + subject_of(edits.front()).place.topic);
  // The fact that the message names, or else a name that no other proposal has.
  std::string about{short_id(new_id(now))};
  for (const auto& edit : edits)
    if (contains(subject, subject_of(edit).id))
      about = subject_of(edit).id;
  if (verb == "forget" || verb == "remember")
    return branch_for(verb == "forget" ? kinds::forget : kinds::remember, about);
  return branch_for(verb == "promote" ? kinds::promotion : kinds::edit,
                    format("{}-{}", verb, about));
}

bool writes_summary(const operation& step) {
  const auto* putting = std::get_if<put_file>(&step);
  const auto* removing = std::get_if<remove_file>(&step);
  return is_summary_path(putting != nullptr    ? putting->path
                         : removing != nullptr ? removing->path
                                               : "");
}

}  // namespace

result<std::string> propose(changeset& changes, const addressing& to, const workspace& where) {
  sorter sorted{changes.repo};
  for (const auto& step : changes.operations)
    GITMEM_CHECK(sorted.take(step));
  if (!sorted.has_proposed() && !has_operation<commit_work_tree>(changes))
    return std::string{};
  auto by_job = sorted.finish(where.now);
  auto& rest = sorted.rest;

  delta by_hand;
  if (is_governed(where, changes.repo.kind) && storage::is_folder(changes.repo.root / ".git")) {
    GITMEM_TRY(by_hand, take_hand_edits(changes.repo, where, rest));
  }
  join_hand_edits(by_hand, by_job);
  if (!by_hand.empty() || (!by_job.empty() && !to.keeps_summaries))
    std::erase_if(rest, writes_summary);
  if (!by_hand.empty() || !by_job.empty()) {
    auto branch =
        to.branch.empty() ? branch_by_message(changes.message, by_job, where.now) : to.branch;
    const auto hand_branch =
        branch_for(kinds::edit, format("by-hand-{}", short_id(new_id(where.now))));
    if (!by_hand.empty())
      rest.emplace_back(
          enqueue({.branch = hand_branch, .unsent = std::move(by_hand), .writes = 1}));
    GITMEM_TRY(branch, post(by_job, {branch, to.wants_pull}, changes.repo.kind, where, rest));
    // The message may quote facts, which main is not to have before they are approved.
    changes = {changes.repo, "umx: write what needs no review", std::move(rest),
               changes.only_once_for};
    if (!sorted.once_private.empty())
      GITMEM_CHECK(facts::keep_for_restoring(sorted.once_private, where, changes));
    return branch;
  }
  changes.operations = std::move(rest);
  return std::string{};
}

result<void> divert(std::vector<changeset>& changes, const workspace& where) {
  // What must leave the history cannot wait for a review that would quote it.
  for (auto& set : changes)
    if (is_governed(where, set.repo.kind) && !has_operation<filter_history>(set) &&
        !has_operation<record_merge>(set))
      GITMEM_CHECK(propose(set, {}, where));
  return {};
}

bool proposes(const std::vector<changeset>& changes) {
  return std::ranges::any_of(changes, [](const changeset& set) {
    return std::ranges::any_of(set.operations, [](const operation& step) {
      const auto* putting = std::get_if<put_file>(&step);
      return putting != nullptr && is_in_outbox(putting->path);
    });
  });
}

bool has_outbox(const workspace& where) {
  return std::ranges::any_of(all_of<repo_kind>(), [&](repo_kind kind) {
    return !storage::list_files(where.repo(kind).root / outbox_folder, ".json").empty();
  });
}

}  // namespace gitmem::proposals
