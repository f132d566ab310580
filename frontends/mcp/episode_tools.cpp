#include "frontends/common/history.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "frontends/invocation/hybrid.hpp"
#include "frontends/mcp/tools.hpp"
#include "messages/base/id.hpp"
#include "pipeline/report/episodes.hpp"

// The tools that open what a search has found, each dearer than the one before.
namespace gitmem::mcp {
namespace {

constexpr std::size_t usual_turns = 12;
constexpr std::size_t most_turns = 60;
constexpr std::size_t turns_before_a_hit = 2;

result<report::episode_list> named_by(const tool_call& call, const workspace& where) {
  const auto id = call.arguments["id"].text();
  GITMEM_TRY(auto found, report::episodes_named(trim(id, "[] "), where));
  if (found.empty())
    return fail(errc::not_found, "no episode or session has the id '{}'; search_memory finds them",
                id);
  return found;
}

result<json> open_episode(const tool_call& call) {
  GITMEM_TRY(const auto known, read_episodes(call));
  GITMEM_TRY(const auto found, named_by(call, known.where));
  strings parts;
  for (const auto& each : found)
    parts.push_back(found.size() == 1 ? report::describe_episode(each, true)
                                      : recall::line_of_episode(each.item, each.state));
  return encoded(content_view{join(parts, "\n")});
}

result<json> read_turns(const tool_call& call) {
  GITMEM_TRY(const auto known, read_episodes(call));
  GITMEM_TRY(const auto found, named_by(call, known.where));
  const auto& item = found.front().item;
  const auto hit = count_of(call.arguments["turn"]);
  const auto first = hit ? *hit - std::min(*hit, turns_before_a_hit) : item.first_event;
  const auto count = std::min(count_of(call.arguments["count"]).value_or(usual_turns), most_turns);
  GITMEM_TRY(auto text, report::quote_turns({item.session, first, first + count}, known.where));
  return encoded(content_view{text.empty() ? "The session has no such turn." : std::move(text)});
}

result<json> blame(const tool_call& call) {
  GITMEM_TRY(const auto known, call.allowed == permission::read_write
                                   ? common::read_with_history(call.here)
                                   : call.here.read());
  GITMEM_TRY(const auto found, report::blame(call.arguments["place"].text(), known.where));
  strings lines{found.commit ? "Commit " + common::commit_line(*found.commit)
                             : "No commit is known."};
  if (found.substance)
    lines.push_back("Before that, " + common::commit_line(*found.substance));
  for (const auto& link : found.sessions)
    if (link.work)
      add_once(lines, recall::line_of_episode(*link.work));
  for (const auto& [item, tie] : found.facts)
    lines.push_back(format("{} [{}]", item.text, short_id(item.id)));
  return encoded(content_view{join(lines, "\n")});
}

}  // namespace

result<reading> read_episodes(const tool_call& call) {
  return call.allowed == permission::read_write ? common::read_with_episodes(call.here)
                                                : call.here.read();
}

result<strings> episode_lines_for(const tool_call& call) {
  constexpr std::size_t most_episodes = 4;
  // Another project shares its facts, and not its sessions.
  if (const auto named = call.arguments["project"].text(); !named.empty() && named != "*")
    return strings{};
  const auto words = call.arguments["query"].text();
  GITMEM_TRY(const auto known, read_episodes(call));
  const auto limit =
      std::min(count_of(call.arguments["limit"]).value_or(most_episodes), most_episodes);
  recall::search_request request{words};
  GITMEM_CHECK(add_meaning(request, {embedded_kind::episodes}, call.here));
  GITMEM_TRY(const auto found, report::search_episodes(words, request.meaning, limit, known.where));
  strings lines;
  for (const auto& each : found)
    lines.push_back(report::line_for_search(each, words));
  return lines;
}

std::vector<tool> episode_tools() {
  using enum tool_effect;
  using enum value_type;
  constexpr bool required = true;
  // clang-format off
  return {
    {"open_episode", "Open earlier work by the id in a search result or a memory line: cause, decisions, files, errors and their cures.", reads,
     {{"id", text, "An episode's or a session's", required}},
     open_episode},
    {"read_turns", "Read an episode's own turns. Call it only if open_episode was not enough.", reads,
     {{"id", text, "The episode", required},
      {"turn", whole_number, "Around this turn"},
      {"count", whole_number, "12 by default"}},
     read_turns},
    {"blame", "Call it to learn which commit and request made a line or a file.", reads,
     {{"place", text, "PATH or PATH:LINE", required}},
     blame},
  };
  // clang-format on
}

}  // namespace gitmem::mcp
