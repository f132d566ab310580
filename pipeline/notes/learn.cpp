#include "pipeline/edit/decide.hpp"
#include "pipeline/notes/curator.hpp"
#include "pipeline/notes/decide.hpp"
#include "pipeline/notes/learning.hpp"
#include "pipeline/notes/shelves.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::notes {
namespace {

/// In the user's repo, so that a copy of a record in another project is known too.
constexpr auto pending_ledger = "local/pending-imported.txt";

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

note_report curated(const checked_learning& checked, const workspace& where) {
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

/// Reports on the fact alone, whatever else the saving set off.
result<decision<note_report>> remembered(const remember_request& request, const workspace& where) {
  GITMEM_TRY(auto decided, edit::decide(request, where));
  const auto& change = decided.report.changes.front();
  note_report report{note_verdict::kept, note_reason::substance, "it is a fact"};
  if (change.kind == change_kind::quarantined)
    report = {note_verdict::quarantined, note_reason::unsafe,
              format("it reads like an attempt to steer agents ({})", change.detail)};
  report.item = {.id = change.id, .title = change.text};
  return decision<note_report>{std::move(decided.changes), std::move(report)};
}

}  // namespace
result<decision<note_report>> decide(const learn_request& request, const workspace& where) {
  GITMEM_TRY(const auto checked, check_learning(request, where));
  decision<note_report> decided{.report = notes::curated(checked, where)};
  auto& report = decided.report;
  report.generated_files = checked.generated_files;
  if (report.verdict == note_verdict::skipped || request.dry_run)
    return decided;
  report.file = where.repo().root / storage::path_of(report.item);
  decided.changes.push_back(
      {where.repo(), commit_message("learn", report.item), {create(report.item)}});
  return decided;
}

result<decision<note_report>> decide(const pending_request& request, const workspace& where) {
  const auto user = where.repo(repo_kind::user);
  GITMEM_TRY(const auto ledger, storage::read_file_or_empty(user.root / notes::pending_ledger));
  if (contains(ledger, request.digest))
    return decision<note_report>{
        {}, {note_verdict::skipped, note_reason::imported_before, "it was imported before"}};
  // Anyone can put a file into a checkout, so none speaks for a person.
  auto for_an_agent = where;
  for_an_agent.asked_by = origin::agent;
  const auto* work = std::get_if<learning>(&request.record);
  GITMEM_TRY(auto decided,
             work != nullptr
                 ? decide(learn_request{.work = *work, .dry_run = request.dry_run}, for_an_agent)
                 : notes::remembered(std::get<remember_request>(request.record), for_an_agent));
  // Last: after a crash in between, the record is found to be a repeat.
  decided.changes.push_back(
      {user, "umx: import a pending record", {append_line{notes::pending_ledger, request.digest}}});
  if (request.dry_run)
    decided.changes.clear();
  return decided;
}

}  // namespace gitmem::notes
