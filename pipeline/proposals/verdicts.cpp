#include "pipeline/proposals/verdicts.hpp"

#include <algorithm>
#include <thread>

#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/proposals/description.hpp"
#include "pipeline/proposals/labels.hpp"
#include "pipeline/proposals/posting.hpp"

namespace gitmem::proposals {
namespace {

std::string trailers_of(const dossier& file, const std::string& approver) {
  return format("Proposal: {}\nApproved-by: {}", file.branch, approver);
}

/// GitHub takes a moment to see a push, and until then says that it cannot merge.
result<void> squash_on_github(const storage::github::hub& hub, const dossier& file,
                              const std::string& approver) {
  using namespace std::chrono_literals;
  const auto title = format("{} (#{})", title_of(file.branch, file.changes), file.number());
  for (auto pause = 500ms;; pause *= 2) {
    auto merged = hub.squash(file.number(), file.tip.commit, title, trailers_of(file, approver));
    if (merged || pause > 2s ||
        (merged.error().code != errc::conflict && !contains(merged.error().message, " 405 ")))
      return merged;
    std::this_thread::sleep_for(pause);
  }
}

result<void> squash_on_remote(desk& place, const dossier& file, const std::string& approver) {
  GITMEM_TRY(const auto files, lay_out(file.changes, place.at(place.main), place.stamp()));
  GITMEM_TRY(const auto commit,
             place.git.commit(place.main, "", files,
                              format("{}\n\n{}", title_of(file.branch, file.changes),
                                     trailers_of(file, approver))));
  return place.git.move({{std::string{storage::main_branch}, place.main, commit},
                         {file.branch, file.tip.commit, ""}});
}

result<void> squash_here(desk& place, const dossier& file) {
  if (const auto trial = current_hypothesis(place.repo); !trial.empty())
    return fail(errc::refused, "memory is on {}; keep or drop that first", trial);
  const auto base = place.at(place.main);
  const auto current = work_tree_of(place.repo);
  GITMEM_TRY(const auto files, lay_out(file.changes, base, place.stamp()));
  for (const auto& [path, content] : files) {
    if (current.read(path) != base.read(path))
      return fail(errc::refused, "{} has been edited by hand; run 'gitmem dream' first",
                  (place.repo.root / path).string());
    put_back({path}, {base.repo, [&laid = content](const std::string&) { return laid; }}, current,
             place.operations);
  }
  GITMEM_TRY(const auto memory, storage::memory::open(place.where()));
  GITMEM_TRY(auto writes, dream::finish::edits_with_summaries(file.changes.facts, place.repo.kind,
                                                              memory, place.where()));
  for (auto& step : writes)
    if (std::holds_alternative<put_file>(step) || std::holds_alternative<remove_file>(step))
      place.operations.push_back(std::move(step));
  return {};
}

void close_dossier(desk& place, const dossier& file, proposal_state outcome, strings marks = {}) {
  place.rule({file.branch, file.tip.commit, file.number(), outcome, std::move(marks)});
  if (file.letter)
    place.operations.emplace_back(discard(*file.letter));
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

result<void> check_head(const dossier& file, const std::string& head) {
  if (!file.tip.commit.starts_with(lower(trim(head))))
    return fail(errc::refused, "{} has moved on from {} to {}; look at it again", file.branch,
                one_line(head), file.tip.commit.empty() ? "no commit" : file.tip.commit);
  return {};
}

result<void> deliver_whole(desk& place, dossier& file) {
  if (file.changes.empty())
    return fail(errc::refused, "main has all of {} already; reject it to close it", file.branch);
  const bool is_behind = file.tip.commit.empty() || (file.letter && !file.letter->unsent.empty());
  if (is_behind)
    GITMEM_CHECK(place.push(file));
  return is_behind || !file.pull ? place.announce(file) : result<void>{};
}

result<void> sign_off(desk& place, dossier& file, const std::string& reviewer, const char* tier) {
  const auto before = lay_out(file.changes, place.at(place.main), place.stamp());
  file.changes =
      approved(file.changes,
               {reviewer, tier, file.number() > 0 ? std::to_string(file.number()) : file.branch,
                place.where().settings.untrusted_strength_ceiling});
  GITMEM_TRY(const auto after, lay_out(file.changes, place.at(place.main), place.stamp()));
  // A second review of the same must not push, or it would set off a third.
  if (before && *before == after && file.tip.subject.starts_with(review_subject) &&
      place.git.fork_point(file.tip.commit, place.main) == place.main)
    return {};
  return place.push(file, review_subject);
}

result<void> relabel(desk& place, dossier& file, proposal_state state, bool needs_person) {
  if (!place.hub || !file.pull)
    return {};
  auto own = labels_for(file.changes, kind_of(file.branch));
  if (needs_person)
    own.emplace_back(label::human_review);
  file.pull->labels = relabelled(file.pull->labels, std::move(own), state);
  return place.hub->set_labels(file.pull->number, file.pull->labels);
}

result<void> merge(desk& place, dossier& file, const std::string& approver) {
  GITMEM_CHECK(place.hub                        ? squash_on_github(*place.hub, file, approver)
               : place.git.remote_url().empty() ? squash_here(place, file)
                                                : squash_on_remote(place, file, approver));
  close_dossier(place, file, proposal_state::merged);
  return {};
}

result<void> turn_down(desk& place, dossier& file, const strings& ids, const std::string& comment) {
  if (place.hub && file.pull) {
    GITMEM_CHECK(place.hub->comment(file.pull->number, comment));
    GITMEM_CHECK(place.hub->close(file.pull->number));
  }
  close_dossier(place, file, proposal_state::rejected, marks_in(file.changes, ids));
  return {};
}

std::string message_of(const desk& place, const dossier& file, const review_verdict& word,
                       proposal_state outcome) {
  if (outcome == proposal_state::merged && place.git.remote_url().empty())
    return format("{}\n\n{}", title_of(file.branch, file.changes),
                  trailers_of(file, word.reviewer));
  return format("umx: record the review of {}", file.branch);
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

}  // namespace gitmem::proposals
