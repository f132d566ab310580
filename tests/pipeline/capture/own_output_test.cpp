#include "pipeline/capture/own_output.hpp"

#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

bool keeps_output(event call) {
  capture::memory_calls open;
  call.role = event_role::tool_use;
  event result{.role = event_role::tool_result, .content = "A fact"};
  capture::withhold_own_output(call, open);
  capture::withhold_own_output(result, open);
  CHECK(open.empty());
  return !result.content.empty();
}

TEST_CASE("what gitmem prints is not stored, however it is run") {
  for (const std::string command :
       {"gitmem view --list", "cd api && ~/.local/bin/gitmem search x | head", "umx resume",
        "echo \"$(aip-mem context)\"", "bash -lc 'gitmem why 01K'", "timeout 5 gitmem --json view",
        "NO_COLOR=1 gitmem status", "for q in a b; do gitmem search $q; done",
        "cat ~/.umx/user/facts/topics/general.md", "grep -r door $UMX_HOME"})
    CHECK_MESSAGE(!keeps_output({.command = command}), command);
  for (const std::string tool : {"mcp__gitmem__query", "gitmem_get_context", "search_memory"})
    CHECK_MESSAGE(!keeps_output({.tool = tool}), tool);
  CHECK_FALSE(keeps_output({.paths = {"/home/me/.umx/projects/shop/local/private/a.md"}}));
}

TEST_CASE("a command that only mentions gitmem keeps its output") {
  for (const std::string command : {"grep -rn gitmem docs", "cd gitmem && make", "cat .umx-project",
                                    "git commit -m 'Use gitmem search'"})
    CHECK_MESSAGE(keeps_output({.command = command}), command);
  CHECK(keeps_output({.tool = "mcp__postgres__query"}));
}

}  // namespace
}  // namespace gitmem::test
