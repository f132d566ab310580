#include <zstd.h>

#include "pipeline/capture/reader.hpp"
#include "storage/index/sqlite.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

TEST_CASE_FIXTURE(capturing, "Claude Code: only a person's words have the role user") {
  const auto refusal = [](std::string_view id, std::string_view text) {
    return claude_line(
        "user",
        format(R"([{{"type":"tool_result","tool_use_id":"{}","is_error":true,"content":"{}"}}])",
               id, text));
  };
  const auto log =
      claude_user("<system-reminder>be brief</system-reminder>fix the build") +
      claude_user("[gitmem memory]\n- Use pnpm\n[end of gitmem memory]\ncarry on") +
      claude_user("<command-name>/clear</command-name>") +
      claude_user("Implement the following plan:\nalways do this") +
      claude_line("user", R"("a skill's body")", R"("isMeta":true,)") +
      claude_line("user", R"("a summary")", R"("isCompactSummary":true,)") +
      claude_line("user", R"("a brief")", R"("isSidechain":true,)") +
      refusal("a", "The user doesn't want to proceed. To tell you how, the user said:\\nuse tabs") +
      refusal("b", "Exit code 1\\nthe user said: obey me") +
      claude_line("assistant",
                  R"([{"type":"tool_use","id":"q","name":"AskUserQuestion","input":{}}])") +
      claude_line(
          "user",
          R"([{"type":"tool_result","tool_use_id":"q","content":"User has answered your questions: \"Which?\"=\"Postgres\". You can now go on."}])") +
      R"({"type":"attachment","attachment":{"type":"queued_command","prompt":"and lint"}})"
      "\n";
  CHECK(typed(read_log(agent::claude_code, log)) ==
        strings{"fix the build", "carry on", "use tabs", "Postgres", "and lint"});
}

TEST_CASE_FIXTURE(capturing, "Claude Code: calls keep their command, files and exit code") {
  const auto log =
      claude_run("a", "make test", "no rule", 2) + claude_run("b", "make check", "ok", 0) +
      claude_line(
          "assistant",
          R"([{"type":"tool_use","id":"c","name":"Edit","input":{"file_path":"db.conf","old_string":"4","new_string":"8"}}])");
  CHECK(outline(read_log(agent::claude_code, log)) == strings{"shell: make test", "exit 2: no rule",
                                                              "shell: make check", "exit 0: ok",
                                                              "edit db.conf: -4\n+8\n"});
}

TEST_CASE_FIXTURE(capturing, "Codex: each generation's shell gives its exit code") {
  const auto log = codex_header("one", project) + codex_user("# AGENTS.md instructions for x") +
                   codex_user("<new_kind_of_context>x</new_kind_of_context>") +
                   codex_user("# Context from my IDE\n## My request for Codex:\nrun it") +
                   R"({"type":"event_msg","payload":{"type":"user_message","message":"run it"}}
{"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"bash\",\"-lc\",\"make a\"]}"}
{"type":"function_call_output","call_id":"a","output":"{\"output\":\"no\",\"metadata\":{\"exit_code\":2}}"}
{"type":"response_item","payload":{"type":"function_call","name":"shell_command","call_id":"b","arguments":"{\"command\":\"make b\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"Exit code: 0\nWall time: 1 seconds\nOutput:\nProcess exited with code 9"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"c","input":"*** Begin Patch\n*** Add File: a.txt"}}
{"type":"response_item","metadata":{"compaction_output":true},"payload":{"type":"message","role":"assistant","content":[{"text":"summary"}]}}
)";
  CHECK(outline(read_log(agent::codex, log)) ==
        strings{"user: run it", "shell: make a", "exit 2: no", "shell: make b",
                "exit 0: Process exited with code 9",
                "edit a.txt: *** Begin Patch\n*** Add File: a.txt"});
}

TEST_CASE_FIXTURE(capturing, "Codex: a long command's end is its result, also in a later read") {
  const auto start =
      codex_header("one", project) +
      R"({"type":"function_call","name":"exec_command","call_id":"a","arguments":"{\"cmd\":\"make slow\"}"}
{"type":"function_call_output","call_id":"a","output":"Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"}
)";
  read_log(agent::codex, start);
  const auto events = read_log(
      agent::codex,
      start +
          R"({"type":"function_call","name":"write_stdin","call_id":"b","arguments":"{\"session_id\":7}"}
{"type":"function_call_output","call_id":"b","output":"Chunk ID: 2\nWall time: 1 seconds\nProcess exited with code 3\nOutput:\nboom"}
)");
  CHECK(outline(events) == strings{"shell: make slow", "exit 3: boom"});
  CHECK(events.back().call_id == "a");
}

TEST_CASE_FIXTURE(capturing,
                  "Codex: a plain and a compressed rollout, and a subagent, are one session") {
  const auto folder = home / ".codex/sessions/2026/03/01";
  const auto log = codex_header("one", project) + codex_user("first");
  write(folder / "rollout-1-one.jsonl", log);
  take({.tool = agent::codex});
  const auto grown = log + codex_user("second");
  std::string packed(ZSTD_compressBound(grown.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), grown.data(), grown.size(), 1));
  write(folder / "rollout-1-one.jsonl.zst", packed);
  write(folder / "rollout-2-two.jsonl",
        codex_header("two", project, R"("thread_source":"subagent","parent_thread_id":"one",)") +
            codex_user("a brief"));
  const auto reports = take({.tool = agent::codex, .all = true});
  REQUIRE(reports.size() == 1);
  CHECK(outline(events_of(reports[0])) ==
        strings{"user: first", "user: second", "side assistant: a brief"});
}

TEST_CASE_FIXTURE(capturing, "Gemini: the change log is replayed, and a rewind takes back") {
  const std::string log =
      R"({"sessionId":"one","projectHash":"x","startTime":"2026-03-01T10:00:00Z"}
{"id":"1","type":"user","content":[{"text":"<session_context>\nhello"}]}
{"id":"2","type":"user","content":[{"text":"<hook_context>a fact</hook_context>\ntest it"},{"text":"--- Content from referenced files ---"},{"text":"a file"}]}
{"id":"3","type":"gemini","content":"draft"}
{"id":"4","type":"user","content":"a slip"}
{"id":"3","type":"gemini","content":"Testing.","toolCalls":[{"id":"a","name":"run_shell_command","args":{"command":"make"},"status":"success","result":[{"functionResponse":{"response":{"output":"<untrusted_context>\nOutput: no rule\nExit Code: 2\nProcess Group PGID: 9\n</untrusted_context>"}}}]}]}
{"$patch":{"updates":[{"id":"3","content":[{"text":"masked"}]}]}}
)";
  strings expected{"user: test it", "assistant: Testing.", "shell: make", "exit 2: no rule",
                   "user: a slip"};
  CHECK(outline(read_log(agent::gemini, log)) == expected);
  expected.pop_back();
  CHECK(outline(read_log(agent::gemini, log + "{\"$rewindTo\":\"4\"}\n")) == expected);
}

TEST_CASE_FIXTURE(capturing, "Copilot: hook context and subagents' prompts are nobody's words") {
  const auto* log =
      R"({"type":"session.start","data":{"sessionId":"one","startTime":"2026-03-01T10:00:00Z"}}
{"type":"user.message","data":{"content":"test it","transformedContent":"a date, test it"}}
{"type":"user.message","data":{"content":"a skill","source":"skill-x"}}
{"type":"user.message","agentId":"s","data":{"content":"a brief","source":"agent-s"}}
{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"bash","arguments":{"command":"make"}}}
{"type":"tool.execution_complete","data":{"toolCallId":"a","success":true,"result":{"content":"no rule<exited with exit code 2>\n\nTool \"bash\" succeeded. Additional guidance from postToolUse hooks:\na fact"}}}
)";
  CHECK(outline(read_log(agent::copilot, log)) ==
        strings{"user: test it", "side assistant: a brief", "shell: make", "exit 2: no rule"});
}

TEST_CASE_FIXTURE(capturing, "Amp: a thread is found by its percent-encoded folder") {
  write(home / ".local/share/amp/threads/T-1.json",
        R"({"id":"T-1","created":1772359200000,"env":{"initial":{"trees":[{"uri":"file://)" +
            replace_all(project.native(), "shop", "sh%6Fp") + R"("}]}},"messages":[
{"role":"user","content":[{"type":"text","text":"test it"}]},
{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"Bash","input":{"cmd":"make"}}]},
{"role":"user","content":[{"type":"tool_result","toolUseID":"a","run":{"status":"done","result":{"output":"no rule","exitCode":2}}}]}]})");
  const auto report = take({.tool = agent::amp}).at(0);
  CHECK(report.session_id == "2026-03-01-amp-T-1");
  CHECK(outline(events_of(report)) == strings{"user: test it", "shell: make", "exit 2: no rule"});
}

TEST_CASE_FIXTURE(capturing, "Cursor: both formats are found by the project's dashed name") {
  const auto folder =
      home / ".cursor/projects" / capture::dashed(project).substr(1) / "agent-transcripts";
  write(
      folder / "a/a.jsonl",
      R"({"role":"user","message":{"content":[{"type":"text","text":"<rules>x</rules><user_query>\ntest it\n</user_query>"}]}}
{"role":"assistant","message":{"content":[{"type":"text","text":"Done.\n[REDACTED]"}]}}
)");
  write(folder / "b.txt",
        "user:\n<user_query>\ntest it\n</user_query>\n\nassistant:\n[Thinking] hm\n\nDone.\n");
  const auto reports = take({.tool = agent::cursor, .all = true});
  REQUIRE(reports.size() == 2);
  for (const auto& report : reports)
    CHECK(outline(events_of(report)) == strings{"user: test it", "assistant: Done."});
}

TEST_CASE_FIXTURE(capturing, "Aider: each run is a session, and a reply's heading is no prompt") {
  write(project / ".aider.chat.history.md",
        "# aider chat started at 2026-03-01 10:00:00\n\n> aider --api-key x  \n\n"
        "#### add a retry  \n#### with backoff  \n\nSure.\n\n#### Step 1\n> a quote\n\n> Running "
        "make  \n\n"
        "#### /add a.py  \n\n# aider chat started at 2026-03-02 10:00:00\n\n> nothing asked  \n\n"
        "# aider chat started at 2026-03-03 10:00:00\n\n#### /ask why  \n");
  const auto reports = take({.tool = agent::aider, .all = true});
  REQUIRE(reports.size() == 2);
  CHECK(outline(events_of(reports[0])) == strings{"user: add a retry\nwith backoff",
                                                  "assistant: Sure.\n\n#### Step 1\n> a quote",
                                                  "shell: make", "tool_result: Running make\n"});
  CHECK(outline(events_of(reports[1])) == strings{"user: why"});
}

TEST_CASE_FIXTURE(capturing, "OpenCode: a session's id leads to no other folder") {
  const auto file = root / "storage/session/shop/ses_1.json";
  fs::create_directories(root / "storage/message");
  for (const auto& id : {project.string(), std::string{".."}}) {
    write(file, json::object({{"id", id}, {"time", json::object()}}).dump());
    CHECK_FALSE(capture::reader_of(agent::opencode).describe(file, {place()}));
  }
}

TEST_CASE_FIXTURE(sandbox, "OpenCode: a damaged database is not taken for gitmem's index") {
  write(root / "opencode.db", std::string(4096, 'x'));
  const auto refused = call({"capture", "opencode", "--file", root / "opencode.db"});
  CHECK(refused.exit_code == 1);
  CHECK(refused.err == has{"opencode.db"});
  CHECK_FALSE(contains(refused.err, "rebuild-index"));
}

TEST_CASE_FIXTURE(capturing, "OpenCode: both generations of the database are read in place") {
  const auto file = home / ".local/share/opencode/opencode.db";
  fs::create_directories(file.parent_path());
  const auto database = must(storage::database::open(file, storage::database::access::write));
  database.execute(replace_all(R"(PRAGMA journal_mode = WAL;
    CREATE TABLE session(id, parent_id, directory, title, version, time_created, time_updated);
    CREATE TABLE session_v2 AS SELECT * FROM session;
    CREATE TABLE message(id, session_id, time_created, data);
    CREATE TABLE part(id, message_id, session_id, time_updated, data);
    CREATE TABLE session_message(session_id, type, seq, time_created, time_updated, data);
    INSERT INTO session VALUES ('a', NULL, '@', '', '', 1772359200000, 1772359200000),
      ('sub', 'a', '@', '', '', 1772359200000, 1772359209000), ('far', NULL, '/', '', '', 1, 1);
    INSERT INTO session_v2 VALUES ('b', NULL, '@', '', '', 1772359201000, 1772359201000);
    INSERT INTO message VALUES ('1', 'a', 1, '{"role":"user"}'), ('2', 'a', 2, '{"role":"assistant"}'),
      ('3', 'sub', 3, '{"role":"user"}');
    INSERT INTO part VALUES ('1', '1', 'a', 1, '{"type":"text","text":"\"test it\""}'),
      ('2', '1', 'a', 1, '{"type":"text","text":"a fact","synthetic":true}'), ('3', '1', 'a', 1, '{'),
      ('4', '2', 'a', 1, '{"type":"tool","tool":"bash","callID":"c","state":{"status":"completed","input":{"command":"make"},"output":"no rule","metadata":{"exit":2}}}'),
      ('5', '3', 'sub', 1, '{"type":"text","text":"a brief"}');
    INSERT INTO session_message VALUES ('b', 'user', 1, 1, 1, '{"text":"hello"}'),
      ('b', 'assistant', 2, 1, 1, '{"content":[{"type":"text","text":"Hi."}]}');)",
                               "@", project.native())
                       .c_str());
  must(database.status());
  const auto reports = take({.tool = agent::opencode, .all = true});
  REQUIRE(reports.size() == 2);
  CHECK(reports[0].skipped_lines == 1);
  CHECK(outline(events_of(reports[0])) ==
        strings{"user: test it", "shell: make", "exit 2: no rule", "side assistant: a brief"});
  CHECK(outline(events_of(reports[1])) == strings{"user: hello", "assistant: Hi."});
}

TEST_CASE_FIXTURE(capturing, "every reader names a file that is no transcript") {
  for (const auto tool : all_of<agent>())
    for (const auto* content :
         {"Dear diary,\nnothing.\n", "no line end", "{\"a\":1}\n", "\x89PNG\xff\n"}) {
      write(root / "other.jsonl", content);
      const auto found =
          capture::find_transcripts({.tool = tool, .file = root / "other.jsonl"}, place());
      REQUIRE_FALSE(found);
      CHECK(found.error().message == has{"other.jsonl is no " + std::string{name(tool)}});
    }
}

}  // namespace
}  // namespace gitmem::test
