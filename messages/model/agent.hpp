#pragma once

#include "messages/base/names.hpp"

/// The coding agents, and who is asking.
namespace gitmem::inline model {

/// The coding agents whose transcripts gitmem reads.
enum class agent {
#define GITMEM_AGENT(id, spelling) id,
#include "messages/model/agents.inc"
#undef GITMEM_AGENT
};
constexpr auto names_of(agent) {
  return std::to_array<std::string_view>({
#define GITMEM_AGENT(id, spelling) spelling,
#include "messages/model/agents.inc"
#undef GITMEM_AGENT
  });
}

/// Who asks. An agent may not do what needs a person's word.
enum class origin { person, agent };

/// Every block that gitmem hands to an agent stands between these, and capture strips it again.
/// They are plain text because some clients escape angle brackets.
inline constexpr std::string_view memory_block_start = "[gitmem memory]";
inline constexpr std::string_view memory_block_end = "[end of gitmem memory]";

}  // namespace gitmem::inline model
