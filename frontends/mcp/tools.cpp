#include "frontends/mcp/tools.hpp"

#include "frontends/cli/dream_output.hpp"
#include "frontends/cli/fact_view.hpp"
#include "frontends/cli/status_view.hpp"
#include "messages/capture_job.hpp"
#include "pipeline/recall/recall.hpp"
#include "pipeline/recall/search.hpp"
#include "pipeline/redact/typed_text.hpp"

namespace gitmem::mcp {
namespace {

/// Keeps a reply well inside what clients show to the model.
constexpr std::size_t most_results = 50;
constexpr std::size_t longest_result = 600;

std::optional<std::size_t> count_of(const json& value) {
  const auto number = value.number();
  return number ? std::optional{static_cast<std::size_t>(std::min(*number, 1e9))} : std::nullopt;
}

result<std::vector<recall::entry_hit>> search(const tool_call& call) {
  GITMEM_TRY(const auto known, call.here.read());
  const auto limit = count_of(call.arguments["limit"]).value_or(recall::search_request{}.limit);
  return recall::search_entries(
      {.text = call.arguments["query"].text(), .limit = std::min(limit, most_results)},
      known.where);
}

std::string shown_text(const recall::entry_hit& hit) {
  return (hit.stale ? "[stale] " : "") + shorten(one_line(hit.text), longest_result);
}

result<std::string> look_up(const tool_call& call) {
  const auto& given = call.arguments;
  const bool is_search = !given["query"].text().empty() && given["fact_id"].text().empty() &&
                         given["prompt"].text().empty() && given["file_paths"].items().empty();
  if (is_search) {
    GITMEM_TRY(const auto hits, search(call));
    strings lines;
    for (const auto& hit : hits)
      lines.push_back(format("[{}] {}", hit.topic, shown_text(hit)));
    return lines.empty() ? "No matching facts found." : join(lines, "\n");
  }
  GITMEM_TRY(const auto known, call.here.read());
  if (const auto id = given["fact_id"].text(); !id.empty()) {
    auto item = known.memory.find(id);
    if (item)
      redact::clean_typed_text(*item);
    if (!item && item.error().code != errc::not_found)
      return fail(item.error());
    // What waits for a person's review, and what is secret, is not for agents.
    const bool may_be_said = item && item->place.scope != fact_scope::project_secret &&
                             item->place.shelf != fact_shelf::drafts &&
                             item->place.shelf != fact_shelf::quarantine;
    return may_be_said ? cli::fact_json(*item, known.where).dump() : "fact not found";
  }
  return recall::injection_block(
      {.client = given["tool"].is_text() ? given["tool"].text() : std::string{call.client},
       .session = given["session_id"].text(),
       .parent_session = given["parent_session_id"].text(),
       .prompt = given[given["prompt"].is_text() ? "prompt" : "query"].text(),
       .command = given["command_text"].text(),
       .paths = given["file_paths"].texts(),
       .max_tokens = count_of(given["max_tokens"]),
       .context_window = count_of(given["context_window_tokens"])},
      known.where);
}

result<json> read_memory(const tool_call& call) {
  return look_up(call).map(
      [](const std::string& content) { return json::object({{"content", content}}); });
}

result<json> search_memory(const tool_call& call) {
  GITMEM_TRY(const auto hits, search(call));
  const auto as_json = [](const recall::entry_hit& hit) {
    return json::object({{"fact_id", hit.id},
                         {"topic", hit.topic},
                         {"text", shown_text(hit)},
                         {"strength", hit.strength}});
  };
  return json::object({{"results", json::array(hits, as_json)}});
}

result<json> remember(const tool_call& call) {
  const auto& given = call.arguments;
  const auto scope = given["scope"].text();
  remember_request request{.text = given["text"].text(),
                           .topic = given["topic"].text(),
                           .kind = from_name<fact_kind>(given["kind"].text()),
                           .target = given["file"].text(),
                           .client = std::string{call.client}};
  if (scope == "user" || scope == "private")
    request.scope = scope == "user" ? fact_scope::user : fact_scope::project_private;
  else if (!request.target.empty())
    request.scope = cli::scope_of_path(call.here.cwd, request.target);
  if (scope == tag::work_in_progress)
    request.tags.push_back(scope);
  GITMEM_TRY(const auto report, call.here.submit(request));
  const auto& change = report.changes.front();
  return json::object(
      {{"ok", true}, {"fact_id", change.id}, {"text", change.text}, {"change", name(change.kind)}});
}

result<json> write_memory(const tool_call& call) {
  GITMEM_CHECK(call.here.submit(collect_request{.tool = std::string{call.client},
                                                .input = call.arguments["event"].dump(),
                                                .format = collect_format::jsonl,
                                                .session_id = call.arguments["session_id"].text(),
                                                .append = true}));
  return json::object({{"ok", true}});
}

result<json> dream(const tool_call& call) {
  GITMEM_TRY(
      const auto report,
      call.here.submit(dream_request{.force = call.arguments["force"].boolean().value_or(false)}));
  const auto whole = cli::dream_json(report);
  json::members summary;
  for (const auto* key : {"status", "added", "pruned", "message"})
    summary.emplace_back(key, whole[key]);
  return json::object(summary);
}

result<json> status(const tool_call& call) {
  GITMEM_TRY(const auto known, call.here.read());
  return review::survey_store(known.memory, known.where).map(cli::status_json);
}

result<json> emit_gap_signal(const tool_call& call) {
  const auto& given = call.arguments;
  GITMEM_TRY(const auto kept,
             call.here.submit(
                 gap_request{{given["query"].text(), given["resolution_context"].text(),
                              given["proposed_fact"].text(), given["session"].text(), now()}}));
  return json::object({{"status", "ok"},
                       {"record", json::object({{"type", "gap"},
                                                {"query", kept.query},
                                                {"resolution_context", kept.resolution_context},
                                                {"proposed_fact", kept.proposed_fact},
                                                {"session", kept.session},
                                                {"ts", iso_time(kept.time)}})}});
}

}  // namespace

const std::vector<tool>& all_tools() {
  using enum value_type;
  constexpr bool required = true;
  constexpr auto kinds = names_of(fact_kind{});
  // clang-format off
  static const std::vector<tool> tools{
    {"search_memory", "Search what earlier sessions of any agent learned: rules, commands, fixes, decisions.", true,
     {{"query", text, "Plain words; double quotes ask for a phrase", required},
      {"limit", whole_number, "At most this many results; 10 by default"}},
     search_memory},
    {"read_memory", "Get the memory that bears on a task, a command or files, or one fact in full.", true,
     {{"prompt", text, "The task at hand"},
      {"query", text, "Words to search for"},
      {"fact_id", text, "One fact's id, or a unique part of it"},
      {"file_paths", texts, "Files that you are about to work on"},
      {"command_text", text, "A command that you are about to run"},
      {"max_tokens", whole_number, "The answer's budget"},
      {"tool", text, "Your agent's name"},
      {"session_id", text, "Your session"},
      {"parent_session_id", text, "For a subagent, its parent's session"},
      {"context_window_tokens", whole_number, "The size of your context window"}},
     read_memory},
    {"remember", "Save one lasting fact for every later session and agent. Not for progress reports.", false,
     {{"text", text, "One sentence that makes sense alone", required},
      {"kind", text, "What sort of fact it is", false, {kinds.begin(), kinds.end()}},
      {"topic", text, "A word to file it under"},
      {"scope", text, "private stays out of git; user holds in every project", false, {"project", "private", "user", "wip"}},
      {"file", text, "The file or folder that it is about"}},
     remember},
    {"write_memory", "Append an event to a session for the next dream. To save a fact, use remember.", false,
     {{"session_id", text, "The session to add to", required},
      {"event", event, "What was said", required},
      {"context_window_tokens", whole_number, "Has no effect"}},
     write_memory},
    {"emit_gap_signal", "Report something that memory lacked and you found out another way.", false,
     {{"query", text, "What you looked for", required},
      {"resolution_context", text, "Where you found the answer", required},
      {"proposed_fact", text, "The answer, as one sentence", required},
      {"session", text, "Your session", required}},
     emit_gap_signal},
    {"dream", "Learn facts from the sessions that have been captured.", false,
     {{"force", flag, "Do not wait for a day or five sessions"}},
     dream},
    {"status", "Count this project's facts and sessions, and check the memory's health.", true, {}, status},
  };
  // clang-format on
  return tools;
}

}  // namespace gitmem::mcp
