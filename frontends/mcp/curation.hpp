#pragma once

#include "frontends/mcp/tools.hpp"

/// The tools by which an agent saves facts and looks after them.
namespace gitmem::mcp {

enum class revision_action { used, verify, update, promote, demote };
constexpr auto names_of(revision_action) {
  return names("used", "verify", "update", "promote", "demote");
}

enum class chore { dedupe, refresh };
constexpr auto names_of(chore) {
  return names("dedupe", "refresh");
}

result<json> remember(const tool_call& call);
result<json> revise_memory(const tool_call& call);
result<json> forget_memory(const tool_call& call);
result<json> maintain_memory(const tool_call& call);

}  // namespace gitmem::mcp
