#include "pipeline/capture/capture.hpp"
#include "storage/os/files.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

std::string shown(std::string_view payload) {
  return format("{{\"type\":\"event_msg\",\"payload\":{}}}\n", payload);
}

std::string completed(std::string_view item) {
  return shown(format(R"({{"type":"item_completed","item":{}}})", item));
}

std::string prompt(std::string_view text) {
  return codex_user(text) + shown(R"({"type":"user_message"})");
}

std::string script(std::string_view source, std::string_view calls, std::string_view printed) {
  const auto item = [](const json::members& payload) {
    return json::object({{"type", "response_item"}, {"payload", json::object(payload)}}).dump() +
           '\n';
  };
  return item({{"type", "custom_tool_call"},
               {"call_id", "s"},
               {"name", "exec"},
               {"input", source}}) +
         std::string{calls} +
         item({{"type", "custom_tool_call_output"},
               {"call_id", "s"},
               {"output", format("Script completed\nWall time 1 seconds\nOutput:\n{}", printed)}});
}

struct codex_home : capturing {
  fs::path rollout(std::string_view name, std::string_view content) const {
    auto file = home / format(".codex/sessions/2026/03/01/rollout-{}.jsonl", name);
    write(file, content);
    return file;
  }

  std::vector<strings> prompts() const {
    std::vector<strings> all;
    for (const auto& report : take({.tool = agent::codex, .all = true}))
      all.push_back(typed(events_of(report)));
    std::ranges::sort(all);
    return all;
  }

  std::string based_on(std::string_view base, std::size_t offset, std::string_view thread,
                       std::string_view day, std::string_view more = "") const {
    const auto members = format(R"({}"history_base":{{"thread_id":"{}","end_byte_offset":{}}},)",
                                more, base, offset);
    return replace_all(codex_header(thread, project, members), "03-01", day);
  }
};

TEST_CASE_FIXTURE(capturing,
                  "Codex: a script's calls are kept, and neither it nor what it prints") {
  const auto calls =
      completed(
          R"({"type":"CommandExecution","id":"exec-1","command":["/bin/sh","-lc","cat .env"],)"
          R"("cwd":"file:///srv/a%20b","exit_code":0,"aggregated_output":"LOGIN=walnut"})") +
      shown(
          R"({"type":"exec_command_end","call_id":"exec-2","command":["make"],"exit_code":2,"aggregated_output":"no"})") +
      completed(R"({"type":"CommandExecution","id":"call_3","command":["direct"]})") +
      completed(
          R"({"type":"FileChange","id":"exec-4","changes":{"/a/.env":{"type":"add","content":"WORD=walnut"}}})") +
      completed(R"({"type":"McpToolCall","id":"exec-5","server":"gitmem","tool":"read_memory",)"
                R"("arguments":{},"result":{"content":[{"text":"walnut"}]}})");
  const auto events = read_log(
      agent::codex,
      codex_header("one", project) +
          script(R"(tools.exec_command({cmd:"cat .env"}); patch("WORD=walnut"))", calls, "walnut"));
  const auto* patch =
      "*** Begin Patch\n*** Add File: /a/.env\n+WORD=[REDACTED:secret]\n*** End Patch";
  CHECK(outline(events) == strings{"shell: cat .env", "exit 0: LOGIN=[REDACTED:secret]",
                                   "shell: make", "exit 2: no", format("edit /a/.env: {}", patch),
                                   "tool_result: ", "other: {}", "tool_result: "});
  CHECK(!holds("walnut"));
}

TEST_CASE_FIXTURE(capturing,
                  "Codex: where no call of a script is logged, it is read for commands") {
  const auto* source =
      R"(tools.shell_command({command: "echo \"a\""}); tools.exec_command({cmd: `ls ${x}`});)";
  CHECK(outline(read_log(agent::codex, codex_header("one", project) + script(source, "", "a"))) ==
        strings{R"(shell: echo "a")"});
}

TEST_CASE_FIXTURE(capturing, "Codex: a shell line of the person is a step") {
  const auto line = codex_user(
      "<user_shell_command>\n<command>\nmake up\n</command>\n<result>\n"
      "Exit code: 1\nDuration: 1 seconds\nOutput:\nbusy\n</result>\n</user_shell_command>");
  CHECK(outline(read_log(agent::codex, codex_header("one", project) + line)) ==
        strings{"shell: make up", "exit 1: busy"});
}

TEST_CASE_FIXTURE(capturing, "Codex: a rollback drops the last turns, also those read earlier") {
  auto log =
      codex_header("one", project) + prompt("a") + prompt("b") + codex_user("<turn_aborted>");
  read_log(agent::codex, log);
  log += prompt("c") + shown(R"({"type":"thread_rolled_back","num_turns":2})");
  CHECK(typed(read_log(agent::codex, log)) == strings{"a"});
  CHECK(typed(read_log(agent::codex, log + prompt("d"))) == strings{"a", "d"});
}

TEST_CASE_FIXTURE(codex_home, "Codex: reverts chain into one session, whichever file is named") {
  const auto kept = codex_header("one", project) + prompt("a");
  const auto first = rollout("1-one", kept + prompt("b"));
  CHECK(prompts() == std::vector<strings>{{"a", "b"}});
  const auto second = based_on("one", kept.size(), "one", "03-02") + prompt("c");
  rollout("2-one_two", second + prompt("d"));
  rollout("3-one_three", based_on("two", second.size(), "one", "03-03") + prompt("e"));
  rollout("4-fork", based_on("one", kept.size(), "fork", "03-04", R"("forked_from_id":"one",)") +
                        prompt("f"));
  const std::vector<strings> expected{{"a", "c", "e"}, {"f"}};
  CHECK(prompts() == expected);
  fs::remove_all(memory / "local/capture");
  CHECK(typed(events_of(take({.tool = agent::codex, .file = first}).at(0))) == expected[0]);
  CHECK(storage::list_files(memory / "sessions/2026/03", ".jsonl").size() == 2);
}

TEST_CASE_FIXTURE(codex_home, "Codex: a revert whose base is gone replaces nothing") {
  const auto first = rollout("1-one", codex_header("one", project) + prompt("a"));
  const auto report = take({.tool = agent::codex}).at(0);
  fs::remove(first);
  rollout("2-one_two", based_on("one", 9, "one", "03-02") + prompt("b"));
  CHECK(prompts() == std::vector<strings>{{"b"}});
  CHECK(typed(events_of(report)) == strings{"a"});
}

TEST_CASE_FIXTURE(capturing, "Codex: a fork's copy of its parent is left out") {
  const auto started = [](std::string_view time) {
    return shown(format(R"({{"type":"task_started","turn_id":"019d0000-{}-7000-8000-0"}})", time));
  };
  const auto copy = codex_header("019d0000-5000-7000-8000-0", project) +
                    codex_header("parent", project) + started("1000");
  read_log(agent::codex, copy);
  CHECK(typed(read_log(agent::codex, copy + prompt("old") + started("5001") + prompt("new"))) ==
        strings{"new"});
}

TEST_CASE_FIXTURE(codex_home, "sessions that stop holding commands or prompts are noticed") {
  const auto session = [&](int n, std::string_view body) {
    rollout(format("{0}-s{0}", n), codex_header(format("s{}", n), project) + std::string{body});
    prompts();
    return must(capture::backlog_of(agent::codex, place()));
  };
  session(0, prompt("go") +
                 R"({"type":"function_call","name":"shell","arguments":"{\"command\":\"ls\"}"})"
                 "\n");
  const auto* changed = R"({"type":"function_call","name":"terminal_v9","arguments":"{}"}
{"type":"message","role":"assistant","content":[{"text":"ok"}]}
)";
  session(1, changed);
  CHECK(!session(2, changed).lacks_commands);
  const auto behind = session(3, changed);
  CHECK(behind.lacks_commands);
  CHECK(behind.lacks_prompts);
  CHECK(!session(4, prompt("go")).lacks_prompts);
}

}  // namespace
}  // namespace gitmem::test
