// libFuzzer's way into the target that `GITMEM_FUZZ` names. No part of the test program.

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "frontends/mcp/tools.hpp"
#include "tests/fuzz/targets.hpp"

/// The real tools would bring in the whole program. These take every type of argument, and say it
/// back.
const std::vector<gitmem::mcp::tool>& gitmem::mcp::all_tools() {
  const auto echo = [](const tool_call& call) -> result<json> { return call.arguments; };
  const std::vector<parameter> parameters{
      {"text", value_type::text},          {"scope", value_type::text, "", false, {"user"}},
      {"limit", value_type::whole_number}, {"dry_run", value_type::flag},
      {"tags", value_type::texts},         {"event", value_type::event}};
  static const std::vector<tool> tools{{"search_memory", "", tool_effect::reads, parameters, echo},
                                       {"remember", "", tool_effect::adds, parameters, echo},
                                       {"forget", "", tool_effect::changes, parameters, echo}};
  return tools;
}

namespace gitmem::fuzz {
namespace {

const target* chosen = nullptr;

void start() {
  const char* wanted = std::getenv("GITMEM_FUZZ");
  chosen = std::ranges::find(targets, wanted == nullptr ? "" : wanted, &target::name);
  require(chosen != targets.end(), "GITMEM_FUZZ names a target");
  const auto home = fs::current_path() / "home";
  fs::create_directories(home);
  ::setenv("HOME", home.c_str(), 1);
  ::setenv("UMX_HOME", (home / ".umx").c_str(), 1);
  for (const auto& seed : chosen->more_seeds())
    std::ofstream{format("corpus/{:016x}", stable_hash(seed))} << seed;
}

}  // namespace
}  // namespace gitmem::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  gitmem::fuzz::start();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  gitmem::fuzz::chosen->check({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
