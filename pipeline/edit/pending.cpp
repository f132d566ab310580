#include "pipeline/edit/decide.hpp"
#include "pipeline/notes/decide.hpp"
#include "storage/os/files.hpp"

namespace gitmem::edit {
namespace {

/// In the user's repo, so that a copy of a record in another project is known too.
constexpr auto pending_ledger = "local/pending-imported.txt";

/// Reports on the fact alone, whatever else the saving set off.
result<decision<note_report>> remembered(const remember_request& request, const workspace& where) {
  GITMEM_TRY(auto decided, decide(request, where));
  const auto& change = decided.report.changes.front();
  note_report report{note_verdict::kept, note_reason::substance, "it is a fact"};
  if (change.kind == change_kind::quarantined)
    report = {note_verdict::quarantined, note_reason::unsafe,
              format("it reads like an attempt to steer agents ({})", change.detail)};
  report.item = {.id = change.id, .title = change.text};
  return decision<note_report>{std::move(decided.changes), std::move(report)};
}

}  // namespace

result<decision<note_report>> decide(const pending_request& request, const workspace& where) {
  const auto user = where.repo(repo_kind::user);
  GITMEM_TRY(const auto ledger, storage::read_file_or_empty(user.root / pending_ledger));
  if (contains(ledger, request.digest))
    return decision<note_report>{
        {}, {note_verdict::skipped, note_reason::imported_before, "it was imported before"}};
  // Anyone can put a file into a checkout, so none speaks for a person.
  auto for_an_agent = where;
  for_an_agent.asked_by = origin::agent;
  const auto* work = std::get_if<learning>(&request.record);
  GITMEM_TRY(
      auto decided,
      work != nullptr
          ? notes::decide(learn_request{.work = *work, .dry_run = request.dry_run}, for_an_agent)
          : remembered(std::get<remember_request>(request.record), for_an_agent));
  // Last: after a crash in between, the record is found to be a repeat.
  decided.changes.push_back(
      {user, "umx: import a pending record", {append_line{pending_ledger, request.digest}}});
  if (request.dry_run)
    decided.changes.clear();
  return decided;
}

}  // namespace gitmem::edit
