#include "storage/sessions/reading.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

std::string droid_message(std::string_view role, std::string_view block,
                          std::string_view more = "") {
  return format(R"({{"type":"message","id":"m","timestamp":"2026-03-01T10:00:00Z",)"
                R"("message":{{{}"role":"{}","content":[{}]}}}})"
                "\n",
                more, role, block);
}

TEST_CASE_FIXTURE(capturing, "Droid: context is left out, and a subagent joins its parent") {
  write(root / "log.settings.json", R"({"tags":[{"name":"exec"}]})");
  write(root / "child.jsonl",
        R"({"type":"session_start","id":"two","callingSessionId":"one"})"
        "\n" +
            droid_message("user", R"({"type":"text","text":"Always search."})"));
  const auto log =
      R"({"type":"session_start","id":"one"})"
      "\n" +
      droid_message("user", R"({"type":"text","text":"Never ask."})",
                    R"("visibility":"llm_only",)") +
      droid_message("user", R"({"type":"text","text":"build"})") +
      droid_message("assistant",
                    R"({"type":"tool_use","id":"a","name":"Execute","input":{"command":"make"}})") +
      droid_message("user", R"({"type":"tool_result","tool_use_id":"a","is_error":true,"content":)"
                            R"("Error: Command failed (exit code: 2)\nno rule\n\n)"
                            R"([Process exited with code 2]"})");
  CHECK(outline(read_log(agent::droid, log)) ==
        strings{"user: build", "shell: make", "exit 2: no rule", "side assistant: Always search."});
  const auto stored = must(storage::read_session({memory}, storage::list_sessions({memory}).at(0)));
  CHECK(stored.meta.headless);
}

}  // namespace
}  // namespace gitmem::test
