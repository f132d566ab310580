#include "frontends/common/dream_output.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/dream/finish/finish.hpp"

namespace gitmem::inline common {
namespace {

constexpr std::size_t most_findings_shown = 5;

constexpr auto dry_run_remark = " (dry run: nothing was written)";

style look_of(change_kind kind) {
  switch (kind) {
    case change_kind::added:
    case change_kind::strengthened:
      return style::green;
    case change_kind::replaced:
    case change_kind::updated:
      return style::cyan;
    case change_kind::drafted:
      return style::yellow;
    case change_kind::quarantined:
    case change_kind::dropped:
      break;
  }
  return style::red;
}

void show_findings(const output& out, const std::vector<lint_finding>& findings) {
  const auto shown = std::min(findings.size(), most_findings_shown);
  for (std::size_t n = 0; n < shown; ++n)
    out.cells({{format("lint {}:", name(findings[n].kind)), style::yellow}, findings[n].message});
  if (findings.size() > shown)
    out.line(format("{} more in meta/lint-report.md", findings.size() - shown), style::dim);
}

}  // namespace

void show_list(const output& out, const std::string& label_heading,
               const std::vector<listed>& items, std::string_view if_empty) {
  if (!out.is_terminal()) {
    for (const auto& [id, label, text] : items)
      out.line(one_line(format("{} [{}] {}", id, label, text)));
    return;
  }
  std::vector<row> rows;
  for (const auto& [id, label, text] : items)
    rows.push_back(
        {{short_id(id), style::dim}, {replace_all(label, "_", " "), style::yellow}, text});
  if (rows.empty())
    out.line(if_empty);
  else
    out.table({"Id", label_heading, ""}, rows);
}

std::ptrdiff_t count_changes(const dream_report& report, change_kind kind) {
  return std::ranges::count(report.changes, kind, &fact_change::kind);
}

std::string summary_of(const dream_report& report) {
  if (!report.skipped.empty())
    return report.skipped;
  const auto outcome =
      report.changes.empty() ? "nothing new" : dream::finish::tally(report.changes);
  return report.sessions == 0 ? outcome
                              : format("{} from {}", outcome, counted(report.sessions, "session"));
}

std::string summary_of(const undo_report& report) {
  if (report.dream_id.empty())
    return "no dream on this machine is left to take back";
  return format("took back dream {}: {}", short_id(report.dream_id),
                report.changes.empty() ? "no fact changed" : dream::finish::tally(report.changes));
}

void show_changes(const output& out, const std::vector<fact_change>& changes) {
  std::vector<row> rows;
  for (const auto& [kind, id, text, detail, local] : changes) {
    const bool names_older = kind == change_kind::replaced;
    rows.push_back({{name(kind), look_of(kind)},
                    {short_id(id), style::dim},
                    detail.empty() || names_older ? text : format("{} ({})", text, detail)});
    if (names_older)
      rows.push_back({"", "", {"was: " + detail, style::dim}});
  }
  if (!rows.empty())
    out.table({}, rows);
}

void show_dream(const output& out, const dream_report& report, bool dry_run) {
  show_changes(out, report.changes);
  show_findings(out, report.findings);
  out.line(format("{}: {}{}", report.project, summary_of(report), dry_run ? dry_run_remark : ""),
           style::bold);
  if (dry_run)
    return;
  if (count_changes(report, change_kind::drafted) > 0)
    out.line("Drafts wait for you: gitmem drafts review", style::dim);
  if (count_changes(report, change_kind::quarantined) > 0)
    out.line("See what was held back: gitmem quarantine list", style::dim);
  if (!report.dream_id.empty())
    out.line(format("To take it back: gitmem dream --undo {}", short_id(report.dream_id)),
             style::dim);
}

void show_undo(const output& out, const undo_report& report, bool dry_run) {
  show_changes(out, report.changes);
  for (const auto& change : report.kept)
    out.cells({{"kept", style::yellow},
               {short_id(change.id), style::dim},
               format("{} ({})", change.text, change.detail)});
  out.line(format("{}{}", summary_of(report), dry_run ? dry_run_remark : ""), style::bold);
}

}  // namespace gitmem::inline common
