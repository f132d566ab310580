#include "storage/sessions/reading.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

const std::string gemini_header =
    R"({"sessionId":"one","projectHash":"x","startTime":"2026-03-01T10:00:00Z"})"
    "\n";

std::string gemini_says(std::string_view id, std::string_view type, std::string_view text,
                        int minute, std::string_view shown = "") {
  return json::object({{"id", id},
                       {"type", type},
                       {"content", text},
                       {"displayContent", json::text_or_null(shown)},
                       {"timestamp", format("2026-03-01T10:{:02}:00Z", minute)}})
             .dump() +
         '\n';
}

TEST_CASE("Gemini: compression removes and repeats nothing, and a rewind finds a copy's original") {
  const auto before = gemini_header + gemini_says("1", "user", "again", 1) +
                      gemini_says("2", "user", "again", 2) + gemini_says("3", "user", "again", 3);
  const auto written = gemini_says("s", "user", "<state_snapshot>x</state_snapshot>", 4) +
                       gemini_says("r", "gemini", "Got it.", 4) +
                       gemini_says("2c", "user", "again", 4) +
                       gemini_says("3c", "user", "again", 4);
  const auto as_patch = written + R"({"$patch":{"removeIds":["1","2","3"]}})"
                                  "\n";
  const auto as_list =
      format("{{\"$set\":{{\"messages\":[{}]}}}}\n", replace_all(trim(written), "\n", ","));
  for (const auto& compression : {as_patch, as_list}) {
    const capturing box;
    auto log = before + compression + gemini_says("4", "user", "more", 5);
    CHECK(outline(box.read_log(agent::gemini, log)) ==
          strings{"user: again", "user: again", "user: again", "user: more"});
    log += "{\"$rewindTo\":\"3c\"}\n";
    CHECK(box.read_log(agent::gemini, log).size() == 2);
    CHECK(box.read_log(agent::gemini, log + "{\"$rewindTo\":\"2c\"}\n").size() == 1);
  }
}

TEST_CASE_FIXTURE(capturing, "Gemini: a file without conversation leaves the session alone") {
  read_log(agent::gemini, gemini_header + gemini_says("1", "user", "walnut", 1));
  read_log(agent::gemini, gemini_header + gemini_says("0", "user", "<session_context>", 2));
  CHECK(
      must(storage::read_session({memory}, storage::list_sessions({memory}).at(0))).events.size() ==
      1);
}

TEST_CASE_FIXTURE(capturing, "Gemini: commands, follow-ups and shell lines") {
  const auto log = gemini_header +
                   gemini_says("1", "user", "Always plan first: export", 1, "/plan export") +
                   gemini_says("2", "user", "System: Potential loop detected.", 2, "/plan export") +
                   gemini_says("3", "user", "Please continue.", 3, "/plan export") +
                   gemini_says("4", "user",
                               "I ran the following shell command:\n```sh\nls\n```\n\n"
                               "This produced the following result:\n```\na.txt\n```",
                               4);
  CHECK(outline(read_log(agent::gemini, log)) ==
        strings{"user: export", "shell: ls", "tool_result: a.txt"});
}

struct opencode_exports : capturing {
  /// Message `n` has the id `mn`, and was written at second `n`.
  session take_export(std::string_view id, const strings& prompts,
                      std::string_view info = "") const {
    strings messages;
    for (const auto& text : prompts)
      messages.push_back(format(
          R"({{"info":{{"id":"m{0}","role":"user","time":{{"created":177235920{0}000}}}},"parts":[{{"type":"text","text":{1}}}]}})",
          messages.size(), json{text}.dump()));
    read_log(
        agent::opencode,
        format(
            R"({{"info":{{{}"id":"{}","directory":"{}","time":{{"created":1772359200000}}}},"messages":[{}]}})",
            info, id, project.string(), join(messages, ",")));
    const auto file = storage::find_session({memory}, format("2026-03-01-opencode-{}", id));
    return file ? must(storage::read_session({memory}, *file)) : session{};
  }
};

TEST_CASE_FIXTURE(opencode_exports, "OpenCode: undo takes back, redo restores, and a fork adds") {
  take_export("one", {"a", "b"});
  CHECK(typed(take_export("one", {"a", "b"}, R"("revert":{"messageID":"m1"},)").events) ==
        strings{"a"});
  CHECK(typed(take_export("one", {"a", "b"}).events) == strings{"a", "b"});
  CHECK(typed(take_export("fork", {"a", "c"}).events) == strings{"c"});
}

TEST_CASE_FIXTURE(opencode_exports,
                  "OpenCode: a command's body is no prompt, and a run is headless") {
  const std::string body = "Tidy the module. Never add a dependency.";
  write(home / ".config/opencode/commands/tidy.md", body);
  const auto document = "# Plan\n## One\n## Two\n" + std::string(2000, 'x');
  const auto stored = take_export("one", {body + "\n\nthe cart", document},
                                  R"("permission":[{"permission":"question","action":"deny"}],)");
  CHECK(typed(stored.events) == strings{"the cart"});
  CHECK(stored.meta.headless);
}

TEST_CASE_FIXTURE(capturing, "VS Code: edits name their files, and success is no exit code") {
  const auto* log =
      R"({"type":"session.start","data":{"sessionId":"one","startTime":"2026-03-01T10:00:00Z"}}
{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"multi_replace_string_in_file","arguments":{"replacements":[{"filePath":"a.c","oldString":"1","newString":"2"},{"filePath":"b.c","newString":"3"}]}}}
{"type":"tool.execution_start","data":{"toolCallId":"b","toolName":"insert_edit_into_file","arguments":{"filePath":".env","code":"WORD=walnut"}}}
{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"run_in_terminal","arguments":{"command":"make"}}}
{"type":"tool.execution_complete","data":{"toolCallId":"c","success":true}}
)";
  CHECK(outline(read_log(agent::copilot, log)) == strings{"edit a.c b.c: -1\n+2\n+3\n",
                                                          "edit .env: +WORD=[REDACTED:secret]\n",
                                                          "shell: make", "tool_result: "});
}

TEST_CASE_FIXTURE(capturing, "Cursor: a long follow-up that keeps coming is a hook's") {
  const auto query = [](std::string_view text) {
    return format(
        R"({{"role":"user","message":{{"content":[{{"type":"text","text":"<user_query>{}</user_query>"}}]}}}})"
        "\n",
        text);
  };
  const auto round = query("go on") + query(std::string(500, 'x'));
  CHECK(typed(read_log(agent::cursor, round + round)).size() == 4);
  CHECK(typed(read_log(agent::cursor, round + round + round)) == strings(3, "go on"));
}

TEST_CASE_FIXTURE(capturing, "Aider: a shell line is a step") {
  const auto events = read_log(agent::aider,
                               "# aider chat started at 2026-03-01 10:00:00\n\n"
                               "#### fix it\n\nDone.\n\n#### /run make\n");
  CHECK(outline(events).back() == "shell: make");
}

TEST_CASE_FIXTURE(capturing, "Copilot: a log that a rewind cut short cuts its session") {
  const std::string start =
      R"({"type":"session.start","data":{"sessionId":"one","startTime":"2026-03-01T10:00:00Z"}}
{"type":"user.message","data":{"content":"a"}}
)";
  read_log(agent::copilot, start + R"({"type":"user.message","data":{"content":"b"}})");
  CHECK(typed(read_log(agent::copilot, start)) == strings{"a"});
}

}  // namespace
}  // namespace gitmem::test
