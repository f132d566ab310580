#include "tests/support/dreamer.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

TEST_CASE_FIXTURE(sandbox, "capture prints one object, or an array, and a dry run stores nothing") {
  CHECK(run_json({"capture", "codex"})["events_imported"].integer() == 0);
  write(home / ".codex/sessions/2026/03/01/rollout-a.jsonl",
        codex_header("a", project) + codex_user("quince"));
  CHECK(run_json({"capture", "codex", "--dry-run"})["events_imported"].integer() == 1);
  CHECK_FALSE(holds("quince"));
  const auto report = run_json({"capture", "codex"});
  CHECK(report["umx_session_id"].text() == "2026-03-01-codex-a");
  CHECK(read(report["session_file"].text()) == has{"quince"});
  CHECK(run_json({"capture"}).items().at(0)["events_imported"].integer() == 0);
}

TEST_CASE_FIXTURE(sandbox,
                  "a named file joins the asking project, and --all-projects sorts by folder") {
  const auto other = add_project("blog");
  const auto folder = home / "rollouts/sessions";
  write(folder / "rollout-a.jsonl", codex_header("a", other) + codex_user("one"));
  write(root / "b.jsonl", codex_header("b", other) + codex_user("two"));
  CHECK(run_json({"capture", "codex", "--file", root / "b.jsonl"})["project"].text() == "shop");
  const auto all =
      run_json({"capture", "codex", "--all-projects", "--source-root", home / "rollouts"});
  CHECK(all.items().at(0)["project"].text() == "blog");
  const auto wrong = call({"capture", "claude-code", "--file", root / "b.jsonl"});
  CHECK(wrong.exit_code == 1);
  CHECK(wrong.err == has{"b.jsonl is no claude-code transcript"});
}

TEST_CASE_FIXTURE(sandbox, "collect takes events or text, redacted, and replaces a session by id") {
  const strings collect{"collect",      "--tool", "chat",    "--session-id",
                        "2026-03-01-x", "--meta", "ticket=7"};
  const auto file = memory / "sessions/2026/03/2026-03-01-x.jsonl";
  const auto* events = R"({"_meta": {"started": "2026-03-01T09:00:00Z"}}
{"role": "User", "content": "hello", "password": "swordfish"}
{"event": {"message": "hi"}})";
  CHECK(must(json::parse(run(collect, events)))["events_imported"].integer() == 2);
  CHECK(read(file) == has{R"({"ts":"2026-03-01T09:00:00Z","role":"user","content":"hello")"});
  CHECK(read(file) == has{R"("ticket":"7")"});
  CHECK_FALSE(holds("swordfish"));

  CHECK(must(json::parse(run(collect, "plain\nwords\n")))["input_format"].text() == "text");
  CHECK(lines_of(read(file)).size() == 2);
  CHECK(call({"collect", "--tool", "chat", "--format", "jsonl"}, "\n{\"a\":1}").err ==
        has{"line 2"});
  CHECK(call({"collect", "--tool", "chat", "--session-id", "../x"}, "text").exit_code == 1);
  CHECK(call({"collect", "--tool", "chat"}, " \n").exit_code == 1);
}

TEST_CASE_FIXTURE(sandbox, "import takes one adapter's files, once") {
  write(project / "CLAUDE.md", "Releases are cut on Tuesdays.\n");
  write(project / "GEMINI.md", "Invoices are numbered per tenant.\n");
  CHECK(run_json({"import", "--adapter", "claude-code", "--dry-run"})["facts_found"].integer() ==
        1);
  CHECK(run_json({"import", "--tool", "claude-code"})["imported"].integer() == 1);
  CHECK(run_json({"import", "--tool", "claude-code"})["imported"].integer() == 0);
  CHECK(holds("Tuesdays"));
  CHECK_FALSE(holds("per tenant"));
}

TEST_CASE_FIXTURE(dreamer, "a command whose outcome nobody logged is not learned as working") {
  for (const auto* id : {"one", "two", "three"}) {
    const auto log = root / format("{}.jsonl", id);
    write(
        log,
        replace_all(
            R"({"type":"session.start","data":{"sessionId":"@@","startTime":"2026-03-01T10:00:00Z"}}
{"type":"user.message","data":{"content":"Check part @@."}}
{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"run_in_terminal","arguments":{"command":"make test"}}}
{"type":"tool.execution_complete","data":{"toolCallId":"c","success":true}}
)",
            "@@", id));
    run({"capture", "copilot", "--file", log});
  }
  dream({"--force"});
  CHECK_FALSE(contains(listed(), "make test"));
}

}  // namespace
}  // namespace gitmem::test
