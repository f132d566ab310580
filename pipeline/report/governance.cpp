#include "pipeline/report/governance.hpp"

#include <algorithm>

#include "pipeline/proposals/records.hpp"
#include "pipeline/proposals/review/listing.hpp"
#include "storage/codec/records.hpp"
#include "storage/index/reader.hpp"

namespace gitmem::report {
namespace {

std::vector<diff_line> lines_of_proposal(const proposal& offered) {
  std::vector<diff_line> lines;
  for (const auto& change : offered.changes) {
    const bool replaces = change.kind == change_kind::replaced;
    const bool adds = replaces || change.kind == change_kind::added;
    const auto other =
        change.kind == change_kind::dropped ? diff_mark::removed : diff_mark::changed;
    if (replaces)
      lines.push_back({diff_mark::removed, "", change.detail, "replaced"});
    lines.push_back({adds ? diff_mark::added : other, "", change.text,
                     change.quotation.empty()
                         ? (replaces ? "" : change.detail)
                         : format("“{}” {}", change.quotation, change.source)});
  }
  return lines;
}

}  // namespace

result<std::vector<inbox_item>> waiting_proposals(const source& from) {
  GITMEM_TRY(const auto proposals, proposals::review::open_proposals(from.where));
  std::vector<inbox_item> items;
  for (const auto& each : proposals) {
    const auto where = each.number > 0 ? format("pull request #{}", each.number) : each.branch;
    items.push_back(
        {.kind = inbox_kind::proposal,
         .id = format("{}:{}", name(each.repo), each.branch),
         .title = each.title,
         .reason = format(
             "This change to shared memory waits for review in {}. Your answer is final.", where),
         .body = each.problem,
         .choices = {{"a",
                      "Approve",
                      {action_kind::approve, each.branch, each.head, "", each.repo}},
                     {"x", "Reject", {action_kind::reject, each.branch, each.head, "", each.repo}}},
         .diff = lines_of_proposal(each)});
  }
  return items;
}

result<std::vector<governance_event>> governance_audit(const workspace& where) {
  std::vector<governance_event> events;
  for (const auto& repo : storage::repos_of(where)) {
    GITMEM_TRY(const auto records, storage::read_records(repo.root / proposals::audit_file));
    for (const auto& record : records) {
      const auto number = record["pr_number"].integer().value_or(0);
      auto proposal = number > 0 ? format("#{}", number) : record["branch"].text();
      // UMX 0.9.2 logged its dreams in the same file.
      if (!proposal.empty() || record["event"].text().starts_with("governance"))
        events.push_back({record["ts"].time().value_or(timestamp{}), record["event"].text(),
                          std::move(proposal), record["action"].text(), record["reviewer"].text(),
                          record["reason"].text()});
    }
  }
  std::ranges::stable_sort(events, std::greater{}, &governance_event::time);
  return events;
}

}  // namespace gitmem::report
