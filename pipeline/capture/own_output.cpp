#include "pipeline/capture/own_output.hpp"

#include <algorithm>

#include <re2/re2.h>

namespace gitmem::capture {
namespace {

/// Where a command starts: also in a substitution, a quoted script, or after a wrapper.
bool runs_gitmem(std::string_view line) {
  static const re2::LazyRE2 call{
      R"re((?:^|[\n;&|({`!]|-l?c ["'])\s*)re"
      R"re((?:(?:\w+=\S*|(?:do|then|else|if|time|command|exec|nohup)|)re"
      R"re((?:env|sudo|timeout|nice|xargs|watch|ssh|uvx|uv run|pipx run|python3? -m)(?: \S+)*?) +)*)re"
      R"re(["']?(?:[^\s;&|]*/)?(?:gitmem|gitmem-engine|umx|aip-mem)["']?[ \t]+[-a-z])re"};
  return RE2::PartialMatch(line, *call);
}

/// Clients put the server's name in front of a tool's, or leave it out.
bool is_own_tool(std::string_view tool) {
  static const re2::LazyRE2 own{
      R"((?i)(?:.*[^a-z])?(?:gitmem|umx|aip[_-]mem)[^a-z].*|.*(?:read|search|revise|forget)_memory|get_context)"};
  return RE2::FullMatch(tool, *own);
}

bool names_the_home(std::string_view text) {
  static const re2::LazyRE2 home{R"((?:/\.umx|\$\{?UMX_HOME\}?)(?:[/\s"']|$))"};
  return RE2::PartialMatch(text, *home);
}

bool shows_memory(const event& call) {
  return is_own_tool(call.tool) || runs_gitmem(call.command) || names_the_home(call.command) ||
         std::ranges::any_of(call.paths, names_the_home) ||
         (call.action == tool_action::search && names_the_home(call.content));
}

}  // namespace

void withhold_own_output(event& item, memory_calls& open) {
  if (item.role == event_role::tool_use && shows_memory(item))
    open.insert(item.call_id);
  else if (item.role == event_role::tool_result && open.erase(item.call_id) > 0)
    item.content.clear();
}

}  // namespace gitmem::capture
