#pragma once

#include "frontends/invocation/context.hpp"

/// The table of MCP's tools.
namespace gitmem::mcp {

enum class permission { read_write, read_only, nothing };

enum class value_type { text, whole_number, flag, texts, event };

struct parameter {
  std::string_view name;
  value_type type = value_type::text;
  std::string_view description;
  bool required = false;
  strings choices;
};

/// One call, whose arguments have been checked against the tool's parameters.
struct tool_call {
  invocation::context& here;
  const workspace& where;  ///< As it was when the call began.
  const json& arguments;
  std::string_view client;  ///< The agent's name.
  permission allowed = permission::read_only;
};

enum class tool_effect {
  reads,
  adds,
  changes,  ///< It may replace or remove what is there.
};

struct tool {
  std::string_view name;
  std::string_view description;
  tool_effect effect = tool_effect::reads;
  std::vector<parameter> parameters;
  result<json> (*call)(const tool_call&) = nullptr;
  bool may_take_long = false;  ///< Later calls do not wait long for what it writes.
};

const std::vector<tool>& all_tools();
/// Null if there is none of that name.
const tool* find_tool(std::string_view name);
/// Those among them by which an agent saves facts and looks after them.
std::vector<tool> curation_tools();
/// Those that open earlier work.
std::vector<tool> episode_tools();
/// A read-only server answers from what has been derived so far.
result<reading> read_episodes(const tool_call& call);
/// The episodes that have the words of a call's `query`, a dated line each.
result<strings> episode_lines_for(const tool_call& call);

/// Nothing if the argument was not given.
std::optional<std::size_t> count_of(const json& value);

}  // namespace gitmem::mcp
