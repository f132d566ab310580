#include "frontends/cli/proposal_view.hpp"

#include "frontends/common/dream_output.hpp"
#include "messages/base/id.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/proposals/review/checkup.hpp"
#include "pipeline/proposals/review/listing.hpp"

namespace gitmem::cli {
namespace {

json number_json(std::size_t number) {
  return number > 0 ? json{number} : json{};
}

std::string_view status_of(const l2_report& report) {
  const bool waits = report.verdict.action == review_action::approve &&
                     report.reviewed.state != proposal_state::merged;
  return waits ? "blocked" : "ok";
}

json checkup_json(const proposals::review::checkup& found) {
  const auto drift = json::array(found.drift, [](const proposals::review::label_drift& each) {
    return json::object({{"number", number_json(each.number)}, {"issues", each.faults}});
  });
  const auto summary = json::object({{"open_governance_prs", found.open.size()},
                                     {"stale_branch_count", found.stale_branches.size()},
                                     {"label_drift_count", found.drift.size()}});
  return json::object({{"repo", found.repo.string()},
                       {"mode", found.mode},
                       {"governed", found.governed},
                       {"ok", found.is_ok()},
                       {"flags", found.flags},
                       {"errors", found.errors},
                       {"summary", summary},
                       {"open_prs", json::array(found.open, proposal_json)},
                       {"stale_branches", found.stale_branches},
                       {"label_drift", drift},
                       {"last_l2_review", found.last_l2_review}});
}

}  // namespace

json proposal_json(const proposal& item) {
  const auto changes = json::array(item.changes, [](const proposed_change& change) {
    return json::object({{"change", name(change.kind)},
                         {"fact_id", json::text_or_null(change.id)},
                         {"text", change.text},
                         {"detail", json::text_or_null(change.detail)},
                         {"quotation", json::text_or_null(change.quotation)},
                         {"source", json::text_or_null(change.source)}});
  });
  return json::object({{"title", item.title},
                       {"branch", item.branch},
                       {"labels", item.labels},
                       {"files_changed", item.files},
                       {"repo", name(item.repo)},
                       {"state", name(item.state)},
                       {"number", number_json(item.number)},
                       {"url", json::text_or_null(item.url)},
                       {"head_sha", json::text_or_null(item.head)},
                       {"problem", json::text_or_null(item.problem)},
                       {"changes", changes}});
}

json l2_json(const l2_report& report) {
  const auto& [item, verdict, note] = report;
  return json::object({{"status", status_of(report)},
                       {"action", name(verdict.action)},
                       {"reason", verdict.reason},
                       {"audit_note", note},
                       {"pr_number", number_json(item.number)},
                       {"files_changed", item.files},
                       {"labels", item.labels},
                       {"violations", verdict.violations},
                       {"reviewed_by", verdict.reviewer},
                       {"branch", item.branch},
                       {"head_sha", item.head},
                       {"state", name(item.state)}});
}

void show_proposal(const output& out, const proposal& item) {
  out.cells({{item.title, style::bold}, {name(item.state), style::yellow}});
  out.line(trim(format("{} {} {}", item.branch, item.head.substr(0, 12), item.url)), style::dim);
  std::vector<row> rows;
  for (const auto& change : item.changes) {
    rows.push_back(
        {{name(change.kind), change.kind == change_kind::dropped ? style::red : style::green},
         {short_id(change.id), style::dim},
         change.text});
    const auto add = [&](const std::string& words, std::string_view before) {
      if (!words.empty())
        rows.push_back({"", "", {format("{}{}", before, words), style::dim}});
    };
    add(change.detail, change.kind == change_kind::replaced ? "replaces: " : "");
    add(change.quotation, "> ");
    add(change.source, change.quotation.empty() ? "" : "  ");
  }
  out.table({}, rows);
  if (!item.problem.empty())
    out.line("Not sent: " + item.problem, style::red);
}

result<std::optional<proposal>> proposal_on(std::string_view branch, const context& here) {
  if (branch.empty())
    return std::nullopt;
  GITMEM_TRY(const auto where, here.find_workspace());
  GITMEM_TRY(auto open, proposals::review::open_proposals(where));
  const auto& kind = proposals::kind_of(branch);
  for (auto& item : open)
    if (kind.is_rolling ? item.branch.starts_with(kind.prefix) : item.branch == branch)
      return std::move(item);
  return std::nullopt;
}

result<void> report_proposed(const proposed_report& report, context& here) {
  GITMEM_TRY(const auto made, proposal_on(report.branch, here));
  here.failed = made && !made->problem.empty();
  if (here.wants_json)
    here.out.print(json::object({{"status", !made         ? "skipped"
                                            : here.failed ? "queued"
                                                          : "ok"},
                                 {"proposal", made ? proposal_json(*made) : json{}},
                                 {"changes", changes_json(report.changes)}}));
  else if (made)
    show_proposal(here.out, *made);
  else if (report.changes.empty())
    here.out.line("There is nothing to propose: memory is as it would be.");
  else
    show_changes(here.out, report.changes);
  return {};
}

result<void> show_governance(bool as_json, context& here) {
  GITMEM_TRY(const auto store, here.read());
  GITMEM_TRY(const auto found, proposals::review::check_up(store.where));
  if (as_json) {
    here.out.print(checkup_json(found));
    return {};
  }
  const auto& last = found.last_l2_review;
  here.out.table(
      {}, {{"Mode", found.mode + (found.governed ? "" : " (facts need no review)")},
           {"Open proposals", std::to_string(found.open.size())},
           {"Last L2 review", last.is_null()
                                  ? "none"
                                  : one_line(format("{} of {}, {}", last["action"].text(),
                                                    last["branch"].text(), last["ts"].text()))}});
  for (const auto& each : found.errors)
    here.out.line(each, style::red);
  for (const auto& each : found.flags)
    here.out.line(each, style::yellow);
  if (found.is_ok())
    here.out.line("Nothing needs your attention.", style::green);
  return {};
}

}  // namespace gitmem::cli
