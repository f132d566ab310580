#include "frontends/cli/note_output.hpp"

#include "frontends/common/note_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/notes/shelves.hpp"
#include "storage/state/stats_log.hpp"

namespace gitmem::cli {
namespace {

std::string next_step(const note_report& report) {
  const auto id = short_id(report.item.id);
  if (report.verdict == note_verdict::drafted)
    return format("`gitmem drafts accept {}` keeps it.", id);
  return report.verdict == note_verdict::quarantined ? "`gitmem quarantine list` shows it." : "";
}

}  // namespace

void print_kept(const context& here, const kept_report& kept, std::string_view plain) {
  for (const auto& remark : kept.remarks)
    here.out.note(remark);
  if (here.wants_json)
    here.out.print(encoded(kept));
  else
    here.out.line(plain);
}

result<void> follow_up(const note_report& report, const fs::path& folder, const context& here) {
  context there{folder, false, here.engine()};
  GITMEM_TRY(const auto current, there.read());
  storage::add_counts({{storage::counter::curator, name(report.verdict)},
                       {storage::counter::curator_reason, name(report.reason)}},
                      current.where);
  if (report.file.empty())
    return {};
  GITMEM_TRY(const bool is_found, there.read_with([&](const workspace& where) {
    return notes::is_found_again(report, where);
  }));
  if (!is_found)
    return fail(errc::io, "{} was saved but cannot be found again; run `gitmem doctor`",
                report.file.string());
  return {};
}

result<void> report_note(const note_report& report, bool dry_run, context& here) {
  if (!dry_run)
    GITMEM_CHECK(follow_up(report, here.cwd, here));
  if (here.wants_json) {
    here.out.print(encoded(note_decision_view{report, dry_run}));
    return {};
  }
  const bool is_saved = report.verdict != note_verdict::skipped;
  const bool is_said = is_saved && next_step(report).empty();
  if (dry_run && is_saved)
    here.out.line(report.item.body + '\n');
  const auto subject = is_saved && !dry_run ? ' ' + report.item.id : "";
  here.out.cells({{format("{}{}{}:", dry_run ? "would be " : "", name(report.verdict), subject),
                   is_said ? style::green : style::yellow},
                  report.explanation});
  if (const auto& left_out = report.generated_files; !left_out.empty())
    here.out.line(format("{} left out", counted(left_out.size(), "generated file")), style::dim);
  if (const auto step = next_step(report); !dry_run && !step.empty())
    here.out.line(step, style::dim);
  return {};
}

}  // namespace gitmem::cli
