
#include "frontends/common/capture_shapes.hpp"
#include "frontends/common/fact_placement.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "frontends/common/note_shapes.hpp"
#include "frontends/common/pending.hpp"
#include "frontends/mcp/tools.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/lifecycle.hpp"
#include "storage/state/stats_log.hpp"

namespace gitmem::mcp {
namespace {

enum class revision_action { used, verify, update, promote, demote };
constexpr auto names_of(revision_action) {
  return names("used", "verify", "update", "promote", "demote");
}

enum class chore { dedupe, refresh };
constexpr auto names_of(chore) {
  return names("dedupe", "refresh");
}

json edit_json(const edit_report& report) {
  return encoded(saved_view{report.changes.front()});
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

result<json> remember(const tool_call& call) {
  const auto& given = call.arguments;
  remember_request request{.text = given["text"].text(),
                           .topic = given["topic"].text(),
                           .kind = from_name<fact_kind>(given["kind"].text()),
                           .client = std::string{call.client},
                           .commit = given["commit"].text()};
  common::wanted_place place{from_name<common::saved_for>(given["scope"].text()),
                             given["file"].text()};
  // A file narrows the project's scope, and means nothing in one that is not the project's.
  using enum common::saved_for;
  if (place.scope == work_in_progress && !place.path.empty())
    request.tags.emplace_back(tag::work_in_progress);
  if (place.scope == project || !request.tags.empty())
    place.scope.reset();
  else if (place.scope && place.scope != file && place.scope != folder)
    place.path.clear();
  GITMEM_CHECK(common::place_request(request, place, call.here.cwd));
  const auto report = call.here.submit(request);
  if (report)
    return edit_json(*report);
  GITMEM_TRY(const auto record, common::leave_pending(request, report.error(), call.here));
  return encoded(saved_pending_view{common::pending_notice(record)});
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
    return encoded(refresh_view{report, dry_run});
  }
  const dedupe_request request{dry_run};
  GITMEM_TRY(const auto report, call.here.submit(request));
  return encoded(report, request);
}

}  // namespace

std::vector<tool> curation_tools() {
  using enum tool_effect;
  using enum value_type;
  constexpr bool required = true;
  constexpr bool may_take_long = true;
  constexpr auto kinds = names_of(fact_kind{});
  constexpr auto scopes = names_of(common::saved_for{});
  constexpr auto revisions = names_of(revision_action{});
  constexpr auto promotions = names_of(promotion{});
  constexpr auto chores = names_of(chore{});
  // clang-format off
  return {
    {"remember", "Save one fact for every later session and agent. Call it when the user states a lasting rule, a decision is made, or you find a trap and its fix.", adds,
     {{"text", text, "One sentence that makes sense alone", required},
      {"kind", text, "What sort of fact it is", false, {kinds.begin(), kinds.end()}},
      {"topic", text, "A word to file it under"},
      {"scope", text, "wip is unfinished work, and leads the next session; user holds in every project; private stays out of git", false, {scopes.begin(), scopes.end()}},
      {"commit", text, "The commit that it is about"},
      {"file", text, "The file or folder that it is about"}},
     remember},
    {"revise_memory", "Act on one fact. Call it with used when the fact helped, verify when you checked that it holds, update when it is outdated, and promote or demote when it holds more or less widely.", changes,
     {{"fact_id", text, "Its id, or a unique part of it", required},
      {"action", text, "What to do", required, {revisions.begin(), revisions.end()}},
      {"text", text, "For update: the new sentence"},
      {"to", text, "For promote; user by default", false, {promotions.begin(), promotions.end()}},
      {"reason", text, "For used: what it helped with"},
      {"session_id", text, "For used: your session"}},
     revise_memory},
    {"forget_memory", "Remove a fact for good. Call it when one is wrong and nothing replaces it. What a person confirmed is refused.", changes,
     {{"fact_id", text, "Its id, or a unique part of it", required}},
     forget_memory},
    {"maintain_memory", "Call it with dedupe when results repeat each other, and with refresh after the project's docs, instruction files or an agent's own memory files changed.", changes,
     {{"action", text, "What to do", required, {chores.begin(), chores.end()}},
      {"dry_run", flag, "Tell what would change, and change nothing"}},
     maintain_memory, may_take_long},
  };
  // clang-format on
}

}  // namespace gitmem::mcp
