#include "pipeline/proposals/review/verdicts.hpp"

#include <algorithm>
#include <thread>

#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/proposals/posting.hpp"
#include "pipeline/proposals/review/description.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "pipeline/proposals/review/remote.hpp"

namespace gitmem::proposals::review {
namespace {

std::string trailers_of(const open_proposal& pending, const std::string& approver) {
  return format("Proposal: {}\nApproved-by: {}", pending.branch, approver);
}

/// GitHub takes a moment to see a push, and until then says that it cannot merge.
result<void> squash_on_github(const storage::github::hub& hub, const open_proposal& pending,
                              const std::string& approver) {
  using namespace std::chrono_literals;
  const auto title =
      format("{} (#{})", title_of(pending.branch, pending.changes), pending.number());
  for (auto pause = 500ms;; pause *= 2) {
    auto merged =
        hub.squash(pending.number(), pending.tip.commit, title, trailers_of(pending, approver));
    if (merged || pause > 2s ||
        (merged.error().code != errc::conflict && !contains(merged.error().message, " 405 ")))
      return merged;
    std::this_thread::sleep_for(pause);
  }
}

result<void> squash_on_remote(proposal_store& store, const open_proposal& pending,
                              const std::string& approver) {
  GITMEM_TRY(const auto files, lay_out(pending.changes, store.at(store.main), store.stamp()));
  GITMEM_TRY(const auto commit,
             store.git.commit(store.main, "", files,
                              format("{}\n\n{}", title_of(pending.branch, pending.changes),
                                     trailers_of(pending, approver))));
  return store.git.push({{std::string{storage::main_branch}, store.main, commit},
                         {pending.branch, pending.tip.commit, ""}});
}

result<void> squash_here(proposal_store& store, const open_proposal& pending) {
  if (const auto trial = current_hypothesis(store.repo); !trial.empty())
    return fail(errc::refused, "memory is on {}; keep or drop that first", trial);
  const auto base = store.at(store.main);
  const auto current = work_tree_of(store.repo);
  GITMEM_TRY(const auto files, lay_out(pending.changes, base, store.stamp()));
  for (const auto& [path, content] : files) {
    if (current.read(path) != base.read(path))
      return fail(errc::refused, "{} has been edited by hand; run 'gitmem dream' first",
                  (store.repo.root / path).string());
    put_back({path}, {base.repo, [&laid = content](const std::string&) { return laid; }}, current,
             store.operations);
  }
  GITMEM_TRY(const auto memory, storage::memory::open(store.where()));
  GITMEM_TRY(auto writes, dream::finish::edits_with_summaries(
                              pending.changes.facts, store.repo.kind, memory, store.where()));
  for (auto& step : writes)
    if (std::holds_alternative<put_file>(step) || std::holds_alternative<remove_file>(step))
      store.operations.push_back(std::move(step));
  return {};
}

void close_proposal(proposal_store& store, const open_proposal& pending, proposal_state outcome,
                    strings marks = {}) {
  store.rule({pending.branch, pending.tip.commit, pending.number(), outcome, std::move(marks)});
  if (pending.queued)
    store.operations.emplace_back(discard(*pending.queued));
}

}  // namespace

delta approved(const delta& changes, const approval& given) {
  auto signed_off = changes;
  for (const auto& edit : changes.facts.all()) {
    if (!edit.after || !is_active(*edit.after))
      continue;
    auto item = *edit.after;
    item.from.approved_by = given.reviewer;
    item.from.approval_tier = given.tier;
    item.from.pull_request = given.reference;
    if (brings_text(edit)) {
      const bool is_untrusted =
          contains(item.tags, tag::untrusted) || contains(item.tags, "contamination_risk");
      item.strength = std::max(item.strength,
                               is_untrusted ? std::min(given.untrusted_ceiling, strength::supported)
                                            : strength::supported);
      item.verified = std::max(item.verified, verification::sota_reviewed);
      item.status = consolidation::stable;
    }
    signed_off.facts.revise(*edit.after, std::move(item));
  }
  return signed_off;
}

result<void> check_head(const open_proposal& pending, const std::string& head) {
  if (!pending.tip.commit.starts_with(lower(trim(head))))
    return fail(errc::refused, "{} has moved on from {} to {}; look at it again", pending.branch,
                one_line(head), pending.tip.commit.empty() ? "no commit" : pending.tip.commit);
  return {};
}

result<void> deliver_whole(proposal_store& store, open_proposal& pending) {
  if (pending.changes.empty())
    return fail(errc::refused, "main has all of {} already; reject it to close it", pending.branch);
  const bool is_behind =
      pending.tip.commit.empty() || (pending.queued && !pending.queued->unsent.empty());
  if (is_behind)
    GITMEM_CHECK(push(store, pending));
  return is_behind || !pending.pull ? announce(store, pending) : result<void>{};
}

result<void> sign_off(proposal_store& store, open_proposal& pending, const std::string& reviewer,
                      const char* tier) {
  const auto before = lay_out(pending.changes, store.at(store.main), store.stamp());
  pending.changes = approved(
      pending.changes,
      {reviewer, tier, pending.number() > 0 ? std::to_string(pending.number()) : pending.branch,
       store.where().settings.untrusted_strength_ceiling});
  GITMEM_TRY(const auto after, lay_out(pending.changes, store.at(store.main), store.stamp()));
  // A second review of the same must not push, or it would set off a third.
  if (before && *before == after && pending.tip.subject.starts_with(review_subject) &&
      store.git.fork_point(pending.tip.commit, store.main) == store.main)
    return {};
  return push(store, pending, review_subject);
}

result<void> relabel(proposal_store& store, open_proposal& pending, proposal_state state,
                     bool needs_person) {
  if (!store.hub || !pending.pull)
    return {};
  auto own = labels_for(pending.changes, kind_of(pending.branch));
  if (needs_person)
    own.emplace_back(label::human_review);
  pending.pull->labels = relabelled(pending.pull->labels, std::move(own), state);
  return store.hub->set_labels(pending.pull->number, pending.pull->labels);
}

result<void> merge(proposal_store& store, open_proposal& pending, const std::string& approver) {
  GITMEM_CHECK(store.hub                        ? squash_on_github(*store.hub, pending, approver)
               : store.git.remote_url().empty() ? squash_here(store, pending)
                                                : squash_on_remote(store, pending, approver));
  close_proposal(store, pending, proposal_state::merged);
  return {};
}

result<void> turn_down(proposal_store& store, open_proposal& pending, const strings& ids,
                       const std::string& comment) {
  if (store.hub && pending.pull) {
    GITMEM_CHECK(store.hub->comment(pending.pull->number, comment));
    GITMEM_CHECK(store.hub->close(pending.pull->number));
  }
  close_proposal(store, pending, proposal_state::rejected, marks_in(pending.changes, ids));
  return {};
}

std::string message_of(const proposal_store& store, const open_proposal& pending,
                       const review_verdict& word, proposal_state outcome) {
  if (outcome == proposal_state::merged && store.git.remote_url().empty())
    return format("{}\n\n{}", title_of(pending.branch, pending.changes),
                  trailers_of(pending, word.reviewer));
  return format("umx: record the review of {}", pending.branch);
}

strings marks_in(const delta& changes, const strings& ids) {
  strings marks;
  for (const auto& id : ids)
    if (const auto* edit = changes.facts.find(id))
      append_all(marks, marks_of(*edit));
  return marks;
}

strings ids_in(const delta& changes) {
  strings ids;
  for (const auto& edit : changes.facts.all())
    ids.push_back(subject_of(edit).id);
  return ids;
}

}  // namespace gitmem::proposals::review
