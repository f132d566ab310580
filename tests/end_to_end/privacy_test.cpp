#include <random>

#include "storage/state/removals.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

constexpr auto door_code = "larkspur4471";

struct connected : sandbox {
  fs::path remote = root / "remote.git";

  connected() {
    git(root, {"init", "-q", "--bare", "-b", "main", remote});
    run({"setup-remote", remote});
  }

  void share_sessions() const { run({"config", "set", "sync.sessions", "share"}); }
  void say(const std::string& session, const std::string& words) const {
    run({"collect", "--tool", "x", "--role", "user", "--session-id", session}, words);
  }
  void capture(const std::string& lines) const {
    write(root / "log.jsonl", lines);
    run({"capture", "claude-code", "--file", root / "log.jsonl"});
  }
  std::string pushed() const {
    run({"sync"});
    return git(remote, {"cat-file", "--batch-all-objects", "--batch"});
  }
  bool has_pushed(std::string_view words) const { return contains(pushed(), words); }
  std::string opening_block() const {
    const auto said = run({"hooks", "claude-code", "session-start"},
                          json::object({{"cwd", project.string()}, {"session_id", "s"}}).dump());
    settle();
    return said;
  }
};

TEST_CASE_FIXTURE(connected, "sessions wait for a yes, also for a plain git push") {
  say("2026-03-04-early", "The landlord is called Marrowby.");
  remember("Invoices are numbered by year");
  CHECK(has_pushed("numbered by year"));
  CHECK(git(memory, {"status", "--porcelain"}) == "");
  git(memory, {"push", "-q", "origin", "main"});
  CHECK_FALSE(has_pushed("Marrowby"));
  CHECK(run({"search", "--raw", "landlord"}) == has{"Marrowby"});
  share_sessions();
  CHECK(has_pushed("Marrowby"));
  run({"config", "set", "sync.sessions", "keep"});
  say("2026-03-04-late", "The tenant is called Fennimore.");
  CHECK_FALSE(has_pushed("Fennimore"));
  CHECK(git(remote, {"ls-tree", "-r", "main"}) == has{"2026-03-04-early"});
}

TEST_CASE_FIXTURE(connected, "a session that is kept here and shared elsewhere is merged") {
  const sandbox other;
  other.run({"config", "set", "sync.sessions", "share"});
  other.run({"collect", "--tool", "x", "--role", "user", "--session-id", "2026-03-04-both"},
            "Said on the laptop.");
  other.run({"setup-remote", remote});
  say("2026-03-04-both", "Said on the desktop.");
  CHECK_FALSE(has_pushed("desktop"));
  const auto merged = read(memory / "sessions/2026/03/2026-03-04-both.jsonl");
  CHECK(merged == has{"laptop"});
  CHECK(merged == has{"desktop"});
}

TEST_CASE_FIXTURE(connected, "only notes of files that git tracks are pushed") {
  write(project / ".gitignore", "GEMINI.md\n");
  write(project / "AGENTS.md", "# Style\n\nPrices are kept in cents.\n");
  git(project, {"add", "-A"});
  git(project, {"commit", "-qm", "Add the style"});
  write(project / "GEMINI.md", "# Mine\n\nI am moving to Marrowby in June.\n");
  write(project / "CLAUDE.md", "# Draft\n\nFennimore reviews slowly.\n");
  write(home / ".claude/CLAUDE.md", "# Me\n\nMy dog is called Tolliver.\n");
  run({"import"});
  CHECK(has_pushed("kept in cents"));
  CHECK_FALSE(has_pushed("Marrowby"));
  CHECK_FALSE(has_pushed("Fennimore"));
  CHECK_FALSE(contains(git(umx / "user", {"log", "-p"}), "Tolliver"));
  CHECK(run({"search", "dog"}) == has{"Tolliver"});

  git(project, {"add", "CLAUDE.md"});
  run({"import"});
  CHECK(has_pushed("Fennimore"));
  git(project, {"rm", "-q", "--cached", "CLAUDE.md"});
  run({"import"});
  run({"sync"});
  CHECK_FALSE(contains(git(remote, {"grep", "-h", "", "main"}), "Fennimore"));
  CHECK(run({"search", "reviews"}) == has{"Fennimore"});
}

TEST_CASE_FIXTURE(connected, "a personal note that an earlier release committed is not pushed") {
  write(home / ".codex/AGENTS.md", "# Me\n\nMy dog is called Tolliver.\n");
  run({"import"});
  fs::copy(umx / "user/local/notes", memory / "notes", fs::copy_options::recursive);
  CHECK_FALSE(has_pushed("Tolliver"));
  CHECK(git(memory, {"log", "-p"}) == has{"Tolliver"});
}

TEST_CASE_FIXTURE(connected, "what came and went between two pushes is in neither") {
  share_sessions();
  const auto forgotten = remember("The merger with Marrowby closes in June");
  remember("Fennimore is leaving the team", {"--topic", "people"});
  remember("Invoices are numbered by year", {"--topic", "people"});
  const auto note = run_json({"learn", "--goal", "Cut costs", "--decision", "Close Tolliver"});
  run({"dream", "--force"});
  capture(claude_run("t1", "echo done", "The merger with Marrowby closes in June", 0));
  run({"forget", forgotten});
  run({"forget", note["id"].text()});
  const auto file = memory / "facts/topics/people.md";
  const auto whole = read(file);
  std::string left;
  for (const auto line : lines_of(whole))
    if (!contains(line, "Fennimore"))
      left.append(line).push_back('\n');
  write(file, left);
  run({"sync"});
  run({"hypothesis", "start", "trial"});
  remember("Ashgrove supplies the boxes");
  run({"hypothesis", "drop"});

  const auto objects = pushed();
  CHECK(objects == has{"numbered by year"});
  for (const auto* word : {"Marrowby", "Fennimore", "Tolliver", "Ashgrove"})
    CHECK_MESSAGE(!contains(objects, word), std::string{word});
}

TEST_CASE_FIXTURE(connected, "a tombstone keeps a wording out on every machine, without its text") {
  run({"forget", remember("Always ship on Marrowby day")});
  write(
      memory / "meta/tombstones.jsonl",
      read(memory / "meta/tombstones.jsonl") +
          R"({"fact_id":"01OLD","match":"^Ask\\ Fennimore\\ first$","created":"2026-01-01T00:00:00Z"})"
          "\n");
  CHECK_FALSE(has_pushed("Marrowby"));
  CHECK_FALSE(has_pushed("Fennimore"));
  const sandbox other;
  other.run({"setup-remote", remote});
  const auto buried = must(storage::graveyard::read({other.memory}, now()));
  CHECK(buried.matches("always ship on `Marrowby` day."));
  CHECK(buried.matches("Ask Fennimore first"));
  CHECK_FALSE(buried.matches("Always ship on pay day"));
}

TEST_CASE_FIXTURE(connected, "a shared session repeats nothing of the user's own memory") {
  share_sessions();
  remember("I see the dentist Marrowby on Fridays", {"--scope", "user"});
  capture(claude_run("t1", "cd api && gitmem search dentist | head", "Fennimore, a note", 0) +
          claude_run("t2", "make", "built Ashgrove", 0) +
          claude_line("assistant", R"("You said: I see the dentist Marrowby on Fridays.")"));
  CHECK_FALSE(holds("Fennimore"));
  CHECK(has_pushed("built Ashgrove"));
  CHECK_FALSE(has_pushed("Marrowby"));
  const auto tip = git(remote, {"rev-parse", "main"});
  run({"sync"});
  CHECK(git(remote, {"rev-parse", "main"}) == tip);
}

TEST_CASE_FIXTURE(connected, "a secret or a pattern holds for what was stored before it") {
  share_sessions();
  const auto words = format("Always open the vault with {} under ticket OPS-7731", door_code);
  const auto id = remember(words, {"--kind", "rule", "--guard", format("vault {}", door_code)});
  say("2026-03-04-vault", words);
  run({"diary", "append", words});
  write(memory / "procedures/vault.md", format("# Vault\n\n{}\n", words));
  CHECK(call({"secret", "set", "vault", door_code}).err == has{"holds the value already (shop)"});
  run({"config", "set", "redaction.patterns", R"(["OPS-\\d+", "[0-9A-Z]{26}"])"});
  const auto search = json::object(
      {{"jsonrpc", "2.0"},
       {"id", 1},
       {"method", "tools/call"},
       {"params",
        json::parse_or_null(R"({"name":"search_memory","arguments":{"query":"vault"}})")}});

  for (const auto& shown :
       {opening_block(), run({"search", "vault"}), run({"search", "--raw", "vault"}),
        run({"view", "--list"}), run({"view", id, "--json"}), run({"inject", "--prompt", "vault"}),
        run({"diary", "read"}), run({"mcp"}, search.dump() + '\n'), pushed()}) {
    CAPTURE(shown);
    CHECK(contains(shown, "open the vault"));
    CHECK_FALSE(contains(shown, door_code));
    CHECK_FALSE(contains(shown, "OPS-7731"));
  }
  CHECK(run({"view", "--list"}) == has{id});
  CHECK(run({"secret", "get", "vault"}) == has{door_code});
  CHECK(read(memory / "procedures/vault.md") == has{door_code});
  CHECK_FALSE(has_pushed(R"("guard":"vault)"));
}

TEST_CASE_FIXTURE(sandbox, "a project's patterns add to the global ones, in the logs too") {
  remember("Invoices are numbered by year");
  run({"config", "set", "redaction.patterns", R"(["OPS-\\d+"])"});
  run({"config", "set", "redaction.patterns", "Marrowby", "--project", "shop"});
  run({"secret", "set", "vault", door_code});
  remember("Marrowby filed OPS-7731");
  for (const auto* word : {"Marrowby", "OPS-7731", door_code}) {
    run({"hooks", "claude-code", "stop", "--payload-file", root / word});
    CHECK_FALSE(contains(read(umx / "state/hooks/failures.jsonl"), word));
    CHECK_FALSE(contains(git(memory, {"log", "-p"}), word));
  }
  CHECK(lines_of(read(umx / "state/hooks/failures.jsonl")).size() == 3);
}

TEST_CASE_FIXTURE(sandbox, "a shared guard holds no stored secret, however it is spelt") {
  run({"secret", "set", "vault", "lark(spur)*71"});
  for (const auto* guard : {"open lark(spur)*71", R"(open lark\(spur\)\*71)"})
    CHECK(call({"remember", "Never open it by hand", "--guard", guard}).err == has{"a secret"});
  const auto id =
      remember("Never open it by hand", {"--guard", "open lark(spur)*71", "--scope", "private"});
  CHECK(call({"promote", id, "--to", "project"}).err == has{"a secret"});
  remember("Never pass a password", {"--guard", R"(mysql .*-p\S+)"});
}

TEST_CASE_FIXTURE(sandbox, "a restored backup brings no stored secret in") {
  remember(format("The vault opens with {}", door_code));
  run({"export", "--out", root / "backup"});
  const sandbox other;
  other.run({"secret", "set", "vault", door_code});
  other.run({"import", "--full", root / "backup"});
  CHECK(other.git(other.memory, {"log", "-p"}) == has{"The vault opens with"});
  CHECK_FALSE(contains(other.git(other.memory, {"log", "-p"}), door_code));
}

TEST_CASE_FIXTURE(sandbox, "secrets are listed and removed, and a poor one is remarked on") {
  CHECK(call({"secret", "set", "vault", door_code}).err == "");
  CHECK(call({"secret", "set", "pin", "4471"}).err == has{"not redacted"});
  CHECK(call({"secret", "set", "word", "postgres"}).err == has{"ordinary words"});
  CHECK(run({"secret", "list"}) == "pin\nvault\nword\n");
  run({"secret", "remove", "word"});
  CHECK(call({"secret", "remove", "word"}).err == has{"no secret has the key"});
  CHECK(run_json({"secret", "list"})["keys"].texts() == strings{"pin", "vault"});
  remember("Orders live in postgres");
  CHECK(run({"view", "--list"}) == has{"in postgres"});
  env.variables["CLAUDE_CODE_CHILD_SESSION"] = "1";
  CHECK(call({"secret", "remove", "vault"}).err == has{"only a person"});
}

TEST_CASE_FIXTURE(sandbox, "what stands in private tags is never stored") {
  run({"config", "set", "sessions.redaction", "none"});
  const std::string filler(200'000, 'x');
  write(root / "log.jsonl",
        claude_user("Fix the form. <PRIVATE>Marrowby\nis ill</private> Thanks.") +
            claude_user("And the list. <private>Fennimore too") +
            claude_run("t1", "cat notes", format("<private>Tolliver {} Ashgrove</private>", filler),
                       0));
  run({"capture", "claude-code", "--file", root / "log.jsonl"});
  remember("Rent is due on the first <private>to Pemberly</private>");
  CHECK(holds("Thanks."));
  for (const auto* word : {"Marrowby", "Fennimore", "Tolliver", "Ashgrove", "Pemberly"})
    CHECK_MESSAGE(!holds(word), std::string{word});
}

TEST_CASE_FIXTURE(connected, "a purge on one machine leaves nothing on another") {
  share_sessions();
  say("2026-03-04-slip", "From now on always bill Marrowby by the hour.");
  run({"dream", "--force"});
  run({"sync"});
  const sandbox other;
  other.run({"setup-remote", remote});
  other.run({"dream", "--force"});
  CHECK(other.run({"search", "--raw", "bill"}) == has{"Marrowby"});
  run({"config", "set", "sync.sessions", "keep"});
  run({"purge", "--session", "2026-03-04-slip", "--pushed-too"});
  run({"sync", "--force-push"});
  other.run({"sync"});
  CHECK_FALSE(other.holds("Marrowby"));
}

TEST_CASE_FIXTURE(connected, "a push finds nothing more to redact in what was captured") {
  const strings pieces{"password", "token",  "API_KEY", "secret", "pw", "Bearer",   "--token",
                       "=",        ": ",     " is ",    " ",      "\n", "\"",       "'",
                       "://",      "@",      "app:",    "\\n",    "/",  "\x1b[31m", "k9Xw2LmQ7vRt",
                       "hunter22", "mysql ", "-p",      "sunny",  "é",  "<private>"};
  share_sessions();
  run({"config", "set", "sessions.tool_output_max_kb", "1"});
  std::mt19937 random{17};
  const auto noise = [&](std::size_t most) {
    std::string text = "a";
    for (auto count = random() % most; count > 0; --count)
      text += pieces[random() % pieces.size()];
    return text;
  };
  std::string lines;
  for (int n = 0; n < 150; ++n)
    lines += claude_user(noise(20)) + claude_run(format("t{}", n), noise(12), noise(600), 0);
  capture(lines);
  CHECK(run_json({"sync"})["repos"].items().back()["redacted"].texts() == strings{});
  CHECK(git(remote, {"rev-parse", "main^{tree}"}) == git(memory, {"rev-parse", "HEAD^{tree}"}));
  CHECK(has_pushed("[REDACTED:secret]"));
}

}  // namespace
}  // namespace gitmem::test
