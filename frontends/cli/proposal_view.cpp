#include "frontends/cli/proposal_view.hpp"

#include "frontends/common/dream_output.hpp"
#include "frontends/common/team_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/proposals/review/checkup.hpp"
#include "pipeline/proposals/review/listing.hpp"

namespace gitmem::cli {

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
    here.out.print(encoded(proposed_view{report, made}));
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
    here.out.print(encoded(found));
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
