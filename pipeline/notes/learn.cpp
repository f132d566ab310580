#include "pipeline/notes/curator.hpp"
#include "pipeline/notes/decide.hpp"
#include "pipeline/notes/learning.hpp"
#include "pipeline/notes/shelves.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::notes {
namespace {

/// A learning's file starts with its date, so only those of three days are read.
std::optional<note> repeated_by(const learning& work, const workspace& where) {
  if (!where.has_project())
    return std::nullopt;
  const auto time = work.time.value_or(where.now);
  const auto first = iso_date(time - std::chrono::days{1});
  const auto beyond = iso_date(time + std::chrono::days{2});
  for (const auto shelf : {note_shelf::shared, note_shelf::local, note_shelf::drafts})
    for (const auto& path : storage::list_note_files(where.repo(), shelf))
      if (const std::string file = fs::path{path}.filename(); file >= first && file < beyond)
        if (auto earlier = storage::read_note(where.repo(), path);
            earlier && earlier->kind == note_kind::learning &&
            is_near_repeat(work, learning_in(*earlier)))
          return std::move(*earlier);
  return std::nullopt;
}

note_report judged_note(const checked_learning& checked, const workspace& where) {
  auto made = note_of(checked.work, where);
  if (!checked.credentials.empty()) {
    made.shelf = note_shelf::secret;
    return {
        note_verdict::kept, note_reason::credentials_allowed,
        format(
            "it holds credentials ({}), so it stays out of git, search and every agent's context",
            checked.credentials),
        std::nullopt, made};
  }
  if (hold_if_unsafe(made))
    return {note_verdict::quarantined, note_reason::unsafe, why_held(made), std::nullopt, made};
  auto judged = appraise(checked.work, project_label(where));
  if (judged.reason == note_reason::no_signal && !checked.generated_files.empty())
    return {note_verdict::skipped, note_reason::only_generated_files,
            "only generated files changed, and it has no other content", 0};
  if (judged.verdict == note_verdict::skipped)
    return {judged.verdict, judged.reason, judged.explanation, judged.score};
  if (const auto earlier = repeated_by(checked.work, where);
      earlier && (earlier->shelf != note_shelf::drafts || judged.verdict == note_verdict::drafted))
    return {note_verdict::skipped, note_reason::near_repeat,
            format("it is a near repeat of {} and adds nothing to it", earlier->id), judged.score,
            *earlier};
  if (judged.verdict == note_verdict::drafted) {
    made.shelf = note_shelf::drafts;
    made.tags.push_back(tag::for_reason(name(judged.reason)));
  }
  storage::set_field(made, "score", judged.score);
  return {judged.verdict, judged.reason, judged.explanation, judged.score, made};
}

}  // namespace

result<decision<note_report>> decide(const learn_request& request, const workspace& where) {
  GITMEM_TRY(const auto checked, check_learning(request, where));
  decision<note_report> decided{.report = judged_note(checked, where)};
  auto& report = decided.report;
  report.generated_files = checked.generated_files;
  if (report.verdict == note_verdict::skipped || request.dry_run)
    return decided;
  report.file = where.repo().root / storage::path_of(report.item);
  decided.changes.push_back(
      {where.repo(), commit_message("learn", report.item), {create(report.item)}});
  return decided;
}

}  // namespace gitmem::notes
