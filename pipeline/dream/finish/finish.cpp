#include "pipeline/dream/finish/finish.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/proposals/delta.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/dreams.hpp"

namespace gitmem::dream::finish {
namespace {

constexpr std::size_t most_lines_in_a_message = 50;
constexpr std::size_t longest_message_line = 100;

/// Candidates come and go unseen, but a fact that is made one is news.
bool stays_a_candidate(const facts::fact_edit& edit) {
  return (!edit.before || facts::is_candidate(*edit.before)) &&
         (!edit.after || facts::is_candidate(*edit.after));
}

std::vector<fact_change> news_of(const facts::fact_edits& edits) {
  auto changes = edits.describe();
  std::erase_if(changes, [&](const fact_change& change) {
    const auto& edit = *edits.find(change.id);
    return proposals::only_settles(edit) || stays_a_candidate(edit);
  });
  for (auto& change : changes) {
    const auto& [before, after, reason, restores] = *edits.find(change.id);
    if (!before || !after || !change.detail.empty())
      continue;
    if (before->hand_edited)
      change.detail = "edited by hand";
    else if (after->task && after->task != before->task)
      change.detail = name(*after->task);
    else if (after->conflicts_with.size() > before->conflicts_with.size())
      change.detail = "in conflict";
  }
  return changes;
}

bool is_proposed(const facts::fact_edit& edit, const workspace& where) {
  const auto& place = proposals::subject_of(edit).place;
  return !is_local(place) && proposals::is_governed(where, place.repo);
}

/// What people wrote by hand, or have to approve, is not the dream's to take back.
facts::logged_dream log_of(const dream_report& report, const facts::fact_edits& edits,
                           const gather::gathered& dream) {
  facts::logged_dream logged{new_id(dream.where.now), dream.where.now, tally(report.changes)};
  for (const auto& file : dream.sessions)
    logged.sessions.push_back(file.id);
  for (auto& edit : edits.all())
    if (!proposals::only_settles(edit) && !(edit.before && edit.before->hand_edited) &&
        !is_proposed(edit, dream.where) && !stays_a_candidate(edit))
      logged.edits.push_back(
          {proposals::subject_of(edit).id, edit.before, facts::outcome_of(edit.after)});
  return logged;
}

std::string commit_message(const dream_report& report, const facts::fact_edits& edits,
                           repo_kind repo) {
  std::vector<fact_change> changes;
  std::ranges::copy_if(report.changes, std::back_inserter(changes), [&](const fact_change& change) {
    const auto* edit = edits.find(change.id);
    if (edit == nullptr)
      return repo == repo_kind::project;
    return !change.local && proposals::subject_of(*edit).place.repo == repo;
  });
  if (changes.empty())
    return "umx: dream, no new facts";
  auto message = format("umx: dream, {}\n\n", tally(changes));
  for (std::size_t n = 0; n < std::min(changes.size(), most_lines_in_a_message); ++n)
    message += format("{} {}: {}\n", name(changes[n].kind), short_id(changes[n].id),
                      shorten(one_line(changes[n].text), longest_message_line));
  if (changes.size() > most_lines_in_a_message)
    message += format("and {} more\n", changes.size() - most_lines_in_a_message);
  return report.dream_id.empty() ? std::string{trim(message)}
                                 : format("{}\nDream: {}", message, report.dream_id);
}

/// The summaries tell nothing of what has yet to be reviewed.
result<std::vector<operation>> writes_of(const facts::fact_edits& edits, repo_kind repo,
                                         const storage::memory& memory, const workspace& where) {
  if (!proposals::is_governed(where, repo))
    return edits_with_summaries(edits, repo, memory, where);
  GITMEM_TRY(auto writes, edits_with_summaries({}, repo, memory, where));
  append_all(writes, edits.operations(repo));
  return writes;
}

std::string render_lint_report(const std::vector<lint_finding>& findings) {
  std::string lines;
  for (const auto& finding : findings)
    if (!finding.local)
      lines += format("- **{}** {}\n", name(finding.kind), finding.message);
  return "# Lint Report\n\n" + (lines.empty() ? "No findings.\n" : lines);
}

/// A backlog is no news, so only what the last day's work has taught counts.
std::vector<operation> notices_of(const dream_report& report, const facts::fact_edits& edits,
                                  const workspace& where) {
  std::vector<operation> lines;
  for (const auto& change : report.changes)
    if (const auto* edit = edits.find(change.id);
        edit != nullptr && edit->after &&
        (change.kind == change_kind::added || change.kind == change_kind::replaced) &&
        days_between(last_supported(*edit->after), where.now) < 1 &&
        where.settings.of<config::notice_settings>().tells_what_was_learned)
      lines.emplace_back(append_line{config::layout::just_learned, change.id});
  return lines;
}

}  // namespace

std::string tally(const std::vector<fact_change>& changes) {
  strings counts;
  for (const auto kind : all_of<change_kind>())
    if (const auto count = std::ranges::count(changes, kind, &fact_change::kind); count > 0)
      counts.push_back(format("{} {}", count, name(kind)));
  return join(counts, ", ");
}

result<decision<dream_report>> finish(const consolidate::consolidated& decided,
                                      const std::vector<lint_finding>& findings,
                                      const gather::gathered& dream) {
  const auto& where = dream.where;
  GITMEM_TRY(const auto edits, proposals::news_among(decided.edits, dream.under_review, where));
  decision<dream_report> outcome{
      .report = {.project = where.project.slug,
                 .skipped = dream.skipped,
                 .sessions = dream.sessions.size() + dream.loose_sessions.size(),
                 .changes = news_of(edits),
                 .linted = dream.lint_due,
                 .lint_reason = dream.full_pass_reason,
                 .findings = findings}};
  append_all(outcome.report.changes, dream.other_changes);
  if (dream.request.dry_run || !dream.skipped.empty())
    return outcome;
  auto& report = outcome.report;
  const auto logged = log_of(report, edits, dream);
  if (!logged.edits.empty())
    report.dream_id = logged.id;

  GITMEM_TRY(const auto memory, storage::memory::open(where));
  // The user's comes first: the project's holds the watermarks, which say that all is done.
  for (const auto kind : {repo_kind::user, repo_kind::project}) {
    GITMEM_TRY(auto writes, writes_of(edits, kind, memory, where));
    if (kind == repo_kind::project) {
      if (dream.lint_due)
        put_if_changed(where.repo(), config::layout::lint_report, render_lint_report(findings),
                       writes);
      if (!logged.edits.empty())
        append_all(writes, facts::log_dream(logged, where.repo()));
      append_all(writes, notices_of(report, edits, where));
      append_all(writes, decided.bookkeeping);
      append_all(writes, dream.bookkeeping);
    }
    if (kind == repo_kind::project ? dream.uncommitted : !writes.empty())
      writes.emplace_back(commit_work_tree{});
    if (!writes.empty())
      outcome.changes.push_back(
          {where.repo(kind), commit_message(report, edits, kind), std::move(writes)});
  }
  GITMEM_CHECK(proposals::divert_dream(outcome.changes, dream.request, where));
  return outcome;
}

}  // namespace gitmem::dream::finish
