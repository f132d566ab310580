#include "pipeline/proposals/review/remote.hpp"

#include "pipeline/proposals/review/description.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "pipeline/proposals/review/outgoing_checks.hpp"

namespace gitmem::proposals::review {
namespace {

using storage::github::pull_request;

result<void> note_closed(proposal_store& store, const pull_request& pull) {
  ruling made{pull.branch, pull.head, pull.number};
  if (!pull.merge_commit.empty()) {
    for (const auto& id : announced_additions(pull.body).value_or(strings{}))
      if (!store.at(store.main).knows(id))
        made.marks.push_back(mark_of_id(id));
  } else {
    if (store.git.resolve(pull.head).empty())
      GITMEM_CHECK(store.git.fetch_pull(pull.number));
    GITMEM_TRY(const auto changes, store.delta_at(pull.head));
    made.outcome = proposal_state::rejected;
    for (const auto& edit : changes.facts.all())
      append_all(made.marks, marks_of(edit));
  }
  store.rule(made);
  return {};
}

/// A fact that the body announces and the branch lacks was deleted by a reviewer.
result<void> note_struck_lines(proposal_store& store, const pull_request& pull) {
  const auto tip = store.tips.find(pull.branch);
  if (!kind_of(pull.branch).is_rolling || tip == store.tips.end() ||
      tip->second.subject.starts_with('[') || tip->second.subject.starts_with(review_subject))
    return {};
  ruling made{.branch = pull.branch, .number = pull.number, .outcome = proposal_state::rejected};
  for (const auto& id : announced_additions(pull.body).value_or(strings{}))
    if (!store.at(tip->second.commit).knows(id) &&
        !store.settled.has_rejected({.after = fact{.id = id}}))
      made.marks.push_back(mark_of_id(id));
  if (!made.marks.empty())
    store.rule(made);
  return {};
}

/// Only the outbox file can hold what the remote does not have yet.
result<void> check_nothing_private(const proposal_store& store, const open_proposal& pending) {
  if (store.git.remote_url().empty() || !pending.queued || pending.queued->unsent.empty())
    return {};
  GITMEM_TRY(auto found, private_parts_of(pending.queued->unsent, store.where()));
  for (const auto& id : found.ids)
    if (pending.changes.facts.find(id) != nullptr)
      found.paths.push_back(id);
  if (found.paths.empty())
    return {};
  return fail(errc::refused,
              "the text of a private fact or a secret is in {}; forget that, or drop this with "
              "'gitmem review reject {}'",
              join(found.paths, ", "), pending.branch);
}

}  // namespace

result<void> fetch(proposal_store& store) {
  GITMEM_CHECK(store.git.fetch());
  GITMEM_CHECK(store.read_tips());
  if (store.main.empty())
    return fail(errc::refused, "{} has no branch 'main' yet; run 'gitmem sync' first",
                storage::without_credentials(store.git.remote_url()));
  return {};
}

result<void> refresh(proposal_store& store) {
  if (!store.hub)
    return fetch(store);
  // Listed before the fetch, so that what was merged by then is on the main that is fetched.
  GITMEM_TRY(const auto listed, store.hub->current_pulls());
  store.pulls = listed;
  std::erase_if(store.pulls, [](const pull_request& pull) { return !pull.is_open; });
  GITMEM_CHECK(fetch(store));
  for (const auto& pull : listed)
    if (!pull.is_open && is_proposal_branch(pull.branch) && !store.settled.has_closed(pull.number))
      GITMEM_CHECK(note_closed(store, pull));
  for (const auto& pull : store.pulls)
    GITMEM_CHECK(note_struck_lines(store, pull));
  return {};
}

result<void> move_branches(proposal_store& store, const std::vector<branch_move>& moves) {
  if (!store.git.remote_url().empty())
    return store.git.push(moves);
  for (const auto& each : moves)
    store.move_own_branch(each);
  return {};
}

result<void> push(proposal_store& store, open_proposal& pending, std::string_view subject_prefix) {
  GITMEM_CHECK(check_nothing_private(store, pending));
  GITMEM_TRY(const auto files, lay_out(pending.changes, store.at(store.main), store.stamp()));
  const auto subject = format("{}{}", subject_prefix, title_of(pending.branch, pending.changes));
  const bool starts_anew = !pending.pull && store.settled.has_closed(pending.tip.commit);
  GITMEM_TRY(const auto commit,
             store.git.commit(store.main, starts_anew ? "" : pending.tip.commit, files, subject));
  GITMEM_CHECK(move_branches(store, {{pending.branch, pending.tip.commit, commit}}));
  store.tips[pending.branch] = pending.tip = {commit, subject};
  if (pending.queued) {
    pending.queued->unsent = {};
    pending.queued->writes = 0;
    pending.queued->sent = now();
    pending.queued->has_local_branch = store.git.remote_url().empty();
  }
  return {};
}

result<void> announce(const proposal_store& store, open_proposal& pending) {
  if (!store.hub)
    return {};
  const auto title = title_of(pending.branch, pending.changes);
  const auto body = body_of(pending.branch, pending.changes, store.where());
  if (pending.pull && is_proposal_branch(pending.branch)) {
    GITMEM_TRY(pending.pull, store.hub->rewrite(pending.pull->number, title, body));
  }
  auto pull = pending.pull.value_or(pull_request{.is_open = false});
  if (!pull.is_open) {
    GITMEM_TRY(pull, store.hub->open(pending.branch, title, body));
  }
  pull.labels = relabelled(pull.labels, labels_for(pending.changes, kind_of(pending.branch)),
                           proposal_state::extraction);
  pending.pull = pull;
  return store.hub->set_labels(pull.number, pull.labels);
}

}  // namespace gitmem::proposals::review
