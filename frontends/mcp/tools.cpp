#include "frontends/mcp/tools.hpp"

#include <algorithm>

#include "config/access.hpp"
#include "config/projects.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/dream_shapes.hpp"
#include "frontends/common/episode_shapes.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/note_shapes.hpp"
#include "frontends/common/permissions.hpp"
#include "frontends/common/status_shapes.hpp"
#include "frontends/common/thin/recall_shapes.hpp"
#include "frontends/invocation/every_project.hpp"
#include "frontends/invocation/hybrid.hpp"
#include "messages/requests/capture.hpp"
#include "pipeline/code_history/ingest.hpp"
#include "pipeline/recall/recall.hpp"
#include "pipeline/recall/search.hpp"
#include "pipeline/report/stats.hpp"

namespace gitmem::mcp {
namespace {

/// Keeps a reply well inside what clients show to the model.
constexpr std::size_t most_results = 50;

constexpr std::size_t most_tokens = 10'000;
constexpr std::size_t largest_context = 40'000;

/// The slugs that `project` stands for; none for the project at hand.
result<strings> projects_to_search(const tool_call& call) {
  const auto named = call.arguments["project"].text();
  if (named.empty())
    return strings{};
  if (named == "*")
    return invocation::catch_up_every_project(call.here);
  auto there = call.here;
  GITMEM_CHECK(there.move_to_project(named));
  GITMEM_TRY(const auto other, there.read());
  return other.where.has_project() ? strings{other.where.project.slug} : strings{};
}

result<std::string> whole_entry(const std::string& id, const invocation::reading& known) {
  GITMEM_TRY(const auto entry, common::entry_for_agent(id, known));
  if (!entry)
    return "fact not found";
  if (const auto* item = std::get_if<fact>(&*entry))
    return encoded(fact_view{*item, known.where}).dump();
  return encoded(recalled_note_view{std::get<note>(*entry), largest_context / 4}).dump();
}

struct search_outcome {
  std::vector<recall::entry_hit> hits;
  std::string shortfall;  ///< Why a hybrid search was lexical, if it was.
};

result<search_outcome> search(const tool_call& call) {
  GITMEM_TRY(const auto known, call.here.read());
  const auto limit = count_of(call.arguments["limit"]).value_or(recall::search_request{}.limit);
  recall::search_request request{.text = call.arguments["query"].text(),
                                 .limit = std::min(limit, most_results)};
  GITMEM_TRY(request.projects, projects_to_search(call));
  search_outcome found;
  GITMEM_TRY(found.shortfall, add_meaning(request, {embedded_kind::entries}, call.here));
  GITMEM_TRY(found.hits, recall::search_entries(request, known.where));
  storage::count_search(found.hits.size(), known.where);
  return found;
}

result<std::string> look_up(const tool_call& call) {
  const auto& given = call.arguments;
  const bool is_search = !given["query"].text().empty() && given["fact_id"].text().empty() &&
                         given["prompt"].text().empty() && given["file_paths"].items().empty();
  if (is_search) {
    GITMEM_TRY(const auto found, search(call));
    strings lines;
    for (const auto& hit : found.hits)
      lines.push_back(format("[{}] {}", hit.topic, short_hit_view{hit}.shown_text()));
    GITMEM_TRY(auto episodes, episode_lines_for(call));
    append_all(lines, std::move(episodes));
    if (lines.empty())
      lines.emplace_back("No matching facts found.");
    add_once(lines, found.shortfall);
    return join(lines, "\n");
  }
  GITMEM_TRY(const auto known, call.here.read());
  if (const auto id = given["fact_id"].text(); !id.empty())
    return whole_entry(id, known);
  const auto tokens = count_of(given["max_tokens"]);
  return recall::injection_block(
      {.client = given["tool"].is_text() ? given["tool"].text() : std::string{call.client},
       .session = given["session_id"].text(),
       .parent_session = given["parent_session_id"].text(),
       .prompt = given[given["prompt"].is_text() ? "prompt" : "query"].text(),
       .command = given["command_text"].text(),
       .paths = given["file_paths"].texts(),
       .max_tokens = tokens ? std::optional{std::min(*tokens, most_tokens)} : std::nullopt,
       .context_window = count_of(given["context_window_tokens"])},
      known.where);
}

result<json> read_memory(const tool_call& call) {
  return look_up(call).map(
      [](const std::string& content) { return encoded(content_view{content}); });
}

result<json> search_memory(const tool_call& call) {
  GITMEM_TRY(const auto found, search(call));
  GITMEM_TRY(auto episodes, episode_lines_for(call));
  return encoded(found_memory_view{{encoded_as<short_hit_view>(found.hits), found.shortfall},
                                   std::move(episodes)});
}

result<json> get_context(const tool_call& call) {
  GITMEM_TRY(const auto known, read_episodes(call));
  const auto bytes = count_of(call.arguments["max_bytes"]);
  const report::brief_request request{
      .for_session = !call.arguments["full"].boolean().value_or(false),
      .limit = count_of(call.arguments["limit"]),
      .max_bytes = bytes ? std::optional{std::min(*bytes, largest_context)} : std::nullopt,
      .client = std::string{call.client}};
  GITMEM_TRY(const auto made, report::make_brief(request, known.memory, known.where));
  return encoded(brief_view{made, project_label(known.where)});
}

/// Catching the history up may create the project's memory, and remembers reverts in it.
result<std::vector<report::answer>> answers_to(report::question asked, const tool_call& call) {
  if (call.allowed == permission::read_write)
    return common::ask_history(call.here, asked);
  common::warn_of_team_file(call.here, call.where);
  if (code_history::needs_catching_up(call.where))
    call.here.notices.emplace_back(
        "This server is read-only, so it lacks the commits that are not ingested yet.");
  GITMEM_CHECK(call.here.read());
  GITMEM_CHECK(common::add_meaning(asked, call.here));
  return call.here.read_with([&](const workspace& where) { return report::query(asked, where); });
}

result<json> query(const tool_call& call) {
  const auto& given = call.arguments;
  const auto limit = count_of(given["limit"]).value_or(report::question{}.limit);
  const report::question asked{given["query"].text(), std::min(limit, most_results),
                               from_name<report::answer_kind>(given["kind"].text())};
  GITMEM_TRY(const auto answers, answers_to(asked, call));
  return encoded(results_view{encoded(answers)});
}

result<json> write_memory(const tool_call& call) {
  GITMEM_CHECK(call.here.submit(collect_request{.tool = std::string{call.client},
                                                .input = call.arguments["event"].dump(),
                                                .format = collect_format::jsonl,
                                                .session_id = call.arguments["session_id"].text(),
                                                .append = true}));
  return encoded(ok_view{});
}

result<json> dream(const tool_call& call) {
  GITMEM_TRY(
      const auto report,
      call.here.submit(dream_request{.force = call.arguments["force"].boolean().value_or(false)}));
  return encoded(dream_summary_view{report});
}

result<json> status(const tool_call& call) {
  GITMEM_TRY(const auto known, call.here.read());
  GITMEM_TRY(const auto survey, report::survey_store(known.memory, known.where));
  const report::stats_query period{count_of(call.arguments["days"]).value_or(30),
                                   project_label(known.where)};
  GITMEM_TRY(const auto counted, report::read_stats(period, known.where));
  return encoded(status_with_stats_view{survey, counted});
}

result<json> emit_gap_signal(const tool_call& call) {
  const auto& given = call.arguments;
  GITMEM_TRY(const auto kept,
             call.here.submit(
                 gap_request{{given["query"].text(), given["resolution_context"].text(),
                              given["proposed_fact"].text(), given["session"].text(), now()}}));
  return encoded(recorded_gap_view{kept});
}

std::vector<tool> recall_and_session_tools() {
  using enum tool_effect;
  using enum value_type;
  constexpr bool required = true;
  constexpr bool may_take_long = true;
  constexpr auto answer_kinds = names_of(report::answer_kind{});
  // clang-format off
  return {
    {"search_memory", "Call this first. Searches facts and the earlier work of any agent, a line each: by a task's words, or by an error's text when a command fails.", reads,
     {{"query", text, "Plain words; double quotes ask for a phrase", required},
      {"limit", whole_number, "10 by default"},
      {"project", text, "Another project's name, or * for all of them"}},
     search_memory},
    {"query", "Ask the project's decisions, commits and files at once. Call it to learn why code is as it is, what changed, whether something was built or tried before, or which file does it.", reads,
     {{"query", text, "A question, or plain words", required},
      {"kind", text, "Only answers of this kind", false, {answer_kinds.begin(), answer_kinds.end()}},
      {"limit", whole_number, "10 by default"}},
     query},
    {"read_memory", "Get the memory that bears on a task, a command or files, or one fact or note in full. Call it before you edit files that you do not know.", reads,
     {{"prompt", text, "The task at hand"},
      {"query", text, "Words to search for"},
      {"fact_id", text, "One fact's or note's id, or a unique part of it"},
      {"file_paths", texts, "Files that you are about to work on"},
      {"command_text", text, "A command that you are about to run"},
      {"max_tokens", whole_number, "The answer's budget"},
      {"tool", text, "Your agent's name"},
      {"session_id", text, "Your session"},
      {"parent_session_id", text, "For a subagent, its parent's session"},
      {"context_window_tokens", whole_number, "The size of your context window"}},
     read_memory},
    {"get_context", "Get a brief of where the project stands: handover, open work, rules. Call it when you start or resume and were given none.", reads,
     {{"full", flag, "A longer one, with the diary and the documents"},
      {"limit", whole_number, "At most this many entries"},
      {"max_bytes", whole_number, "6144 by default"}},
     get_context},
    {"write_memory", "Append an event to a session for the next dream. Call it only if your transcript is not captured; to save a fact, use remember.", adds,
     {{"session_id", text, "The session to add to", required},
      {"event", event, "What was said", required}},
     write_memory},
    {"emit_gap_signal", "Call it when a search found nothing and you then found the answer another way.", adds,
     {{"query", text, "What you looked for", required},
      {"resolution_context", text, "Where you found the answer", required},
      {"proposed_fact", text, "The answer, as one sentence", required},
      {"session", text, "Your session", required}},
     emit_gap_signal},
    {"dream", "Learn facts from the sessions that have been captured. Call it after write_memory; hooks do it too.", adds,
     {{"force", flag, "Do not wait for a day or five sessions"}},
     dream, may_take_long},
    {"status", "Count this project's facts and sessions, its health, and stats of lookups and uses. Call it to see how memory is doing.", reads,
     {{"days", whole_number, "The period of the stats; 30 by default"}},
     status},
  };
  // clang-format on
}

}  // namespace

std::optional<std::size_t> count_of(const json& value) {
  const auto number = value.number();
  return number ? std::optional{static_cast<std::size_t>(std::min(*number, 1e9))} : std::nullopt;
}

const std::vector<tool>& all_tools() {
  static const auto tools = [] {
    auto all = recall_and_session_tools();
    append_all(all, episode_tools());
    append_all(all, curation_tools());
    return all;
  }();
  return tools;
}

const tool* find_tool(std::string_view name) {
  const auto found = std::ranges::find(all_tools(), name, &tool::name);
  return found == all_tools().end() ? nullptr : &*found;
}

}  // namespace gitmem::mcp
