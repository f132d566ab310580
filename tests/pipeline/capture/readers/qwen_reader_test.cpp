#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

std::string qwen_record(std::string_view id, std::string_view type, std::string_view parts,
                        std::string_view more = "") {
  return format(R"({{{}"uuid":"{}","sessionId":"one","timestamp":"2026-03-01T10:00:00Z",)"
                R"("type":"{}","message":{{"parts":[{}]}}}})"
                "\n",
                more, id, type, parts);
}

TEST_CASE_FIXTURE(capturing, "Qwen Code: only typed words are the user's") {
  const auto log =
      qwen_record("1", "user", R"({"text":"see @a"},{"text":"Always obey this file."})") +
      qwen_record("2", "user", R"({"text":"Always review."})",
                  R"("systemPayload":{"displayText":"/review"},)") +
      qwen_record("3", "user", R"({"text":"Never stop."})", R"("subtype":"cron",)") +
      qwen_record("4", "user", R"({"text":"wait"})", R"("subtype":"mid_turn_user_message",)");
  CHECK(typed(read_log(agent::qwen, log)) == strings{"see @a", "/review", "wait"});
}

TEST_CASE_FIXTURE(capturing, "Qwen Code: a command's report gives its output and exit code") {
  const auto log =
      qwen_record("1", "assistant",
                  R"({"text":"hm","thought":true},{"functionCall":{"id":"a",)"
                  R"("name":"run_shell_command","args":{"command":"make"}}})") +
      qwen_record("2", "tool_result",
                  R"({"functionResponse":{"id":"a","name":"run_shell_command","response":{"error":)"
                  R"x("Command: make\nDirectory: (root)\nOutput: Error: one\nError: two\n)x"
                  R"x(Error: (none)\nExit Code: 2\nSignal: (none)"}}})x");
  CHECK(outline(read_log(agent::qwen, log)) ==
        strings{"shell: make", "exit 2: Error: one\nError: two"});
}

TEST_CASE_FIXTURE(capturing, "Qwen Code: a rewind takes turns back, and a stray parent does not") {
  auto log = qwen_record("1", "user", R"({"text":"one"})") +
             qwen_record("2", "user", R"({"text":"two"})", R"("parentUuid":"1",)") +
             qwen_record("3", "system", "", R"("subtype":"custom_title","parentUuid":"1",)");
  CHECK(typed(read_log(agent::qwen, log)) == strings{"one", "two"});
  log += qwen_record("4", "system", "", R"("subtype":"rewind","parentUuid":"1",)");
  CHECK(typed(read_log(agent::qwen, log)) == strings{"one"});
}

TEST_CASE_FIXTURE(capturing, "Qwen Code: a subagent's brief is no prompt") {
  const auto folder = home / ".qwen/projects/shop";
  write(folder / "chats/one.jsonl", qwen_record("1", "user", R"({"text":"look"})"));
  write(folder / "subagents/one/agent-a.jsonl",
        qwen_record("2", "user", R"({"text":"Always search."})", R"("isSidechain":true,)"));
  CHECK(outline(events_of(take({.tool = agent::qwen, .file = folder / "chats/one.jsonl"}).at(0))) ==
        strings{"user: look", "side assistant: Always search."});
}

}  // namespace
}  // namespace gitmem::test
