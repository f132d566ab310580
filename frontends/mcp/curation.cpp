#include "frontends/mcp/curation.hpp"

#include "frontends/cli/fact_editing.hpp"
#include "frontends/cli/pending.hpp"
#include "messages/capture_job.hpp"
#include "messages/lifecycle_job.hpp"
#include "storage/stats_log.hpp"

namespace gitmem::mcp {
namespace {

json edit_json(const edit_report& report) {
  const auto& change = report.changes.front();
  json::members members{
      {"ok", true}, {"fact_id", change.id}, {"text", change.text}, {"change", name(change.kind)}};
  if (!change.detail.empty())
    members.emplace_back("detail", change.detail);
  return json::object(members);
}

result<edit_report> submit_revision(const tool_call& call) {
  const auto& given = call.arguments;
  const auto id = given["fact_id"].text();
  switch (from_name<revision_action>(given["action"].text()).value()) {
    case revision_action::verify:
      return call.here.submit(verify_request{id});
    case revision_action::update:
      if (!given["text"].is_text())
        return fail(errc::invalid, "text is required for update");
      return call.here.submit(update_request{
          .id = id, .text = given["text"].text(), .client = std::string{call.client}});
    case revision_action::promote:
      return call.here.submit(
          promote_request{id, from_name<promotion>(given["to"].text()).value_or(promotion::user)});
    case revision_action::demote:
      return call.here.submit(demote_request{id});
    case revision_action::used:
      break;
  }
  GITMEM_TRY(auto report, call.here.submit(used_request{id, given["reason"].text(),
                                                        given["session_id"].text()}));
  storage::add_counts({{storage::counter::used}}, call.where);
  return report;
}

}  // namespace

result<json> remember(const tool_call& call) {
  const auto& given = call.arguments;
  remember_request request{.text = given["text"].text(),
                           .topic = given["topic"].text(),
                           .kind = from_name<fact_kind>(given["kind"].text()),
                           .client = std::string{call.client},
                           .commit = given["commit"].text()};
  cli::wanted_place place{from_name<cli::saved_for>(given["scope"].text()), given["file"].text()};
  // A file narrows the project's scope, and means nothing in one that is not the project's.
  using enum cli::saved_for;
  if (place.scope == work_in_progress && !place.path.empty())
    request.tags.emplace_back(tag::work_in_progress);
  if (place.scope == project || !request.tags.empty())
    place.scope.reset();
  else if (place.scope && place.scope != file && place.scope != folder)
    place.path.clear();
  GITMEM_CHECK(cli::place_request(request, place, call.here.cwd));
  const auto report = call.here.submit(request);
  if (report)
    return edit_json(*report);
  GITMEM_TRY(const auto record, cli::leave_pending(request, report.error(), call.here));
  return json::object(
      {{"ok", true}, {"change", "pending"}, {"detail", cli::pending_notice(record)}});
}

result<json> revise_memory(const tool_call& call) {
  return submit_revision(call).map(edit_json);
}

result<json> forget_memory(const tool_call& call) {
  return call.here.submit(forget_request{.id = call.arguments["fact_id"].text()}).map(edit_json);
}

result<json> maintain_memory(const tool_call& call) {
  const bool dry_run = call.arguments["dry_run"].boolean().value_or(false);
  if (from_name<chore>(call.arguments["action"].text()) == chore::refresh) {
    GITMEM_TRY(const auto report, call.here.submit(import_request{.dry_run = dry_run}));
    return json::object({{"ok", report.failures.empty()},
                         {"dry_run", dry_run},
                         {"imported", report.imported},
                         {"unchanged", report.unchanged},
                         {"removed", report.removed},
                         {"quarantined", report.quarantined},
                         {"failures", report.failures}});
  }
  GITMEM_TRY(const auto report, call.here.submit(dedupe_request{dry_run}));
  const auto pair_json = [](const settlement& each) {
    return json::object({{"winner_id", each.winner_id}, {"loser_id", each.loser_id}});
  };
  return json::object({{"ok", true},
                       {"dry_run", dry_run},
                       {"count", report.settled.size()},
                       {"joined", json::array(report.settled, pair_json)}});
}

}  // namespace gitmem::mcp
