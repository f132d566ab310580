#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

/// Writes a transcript of Claude Code.
class claude_session {
 public:
  claude_session(std::string id, fs::path cwd, std::string branch)
      : id_{std::move(id)}, cwd_{std::move(cwd)}, branch_{std::move(branch)} {}

  claude_session& started_by_a_script() {
    entrypoint_ = "sdk-cli";
    return *this;
  }
  claude_session& user(const std::string& text) { return add("user", text); }
  claude_session& agent(const std::string& text) {
    return add("assistant", json::array({json::object({{"type", "text"}, {"text", text}})}));
  }
  claude_session& run(const std::string& command, const std::string& output, bool fails = false) {
    return call("Bash", json::object({{"command", command}}),
                (fails ? "Exit code 1\n" : "") + output, fails);
  }
  claude_session& edit(const std::string& path) {
    return call(
        "Edit",
        json::object(
            {{"file_path", (cwd_ / path).string()}, {"old_string", "a"}, {"new_string", "b"}}),
        "ok", false);
  }

  void capture(const sandbox& box) const {
    const auto file = box.root / (id_ + ".jsonl");
    write(file, lines_);
    box.run({"capture", "claude-code", "--file", file.string()}, {}, cwd_);
    box.run({"dream", "--force"}, {}, cwd_);
  }

 private:
  claude_session& call(const char* tool, const json& input, const std::string& output, bool fails) {
    const auto id = format("call{}", lines_.size());
    add("assistant", json::array({json::object(
                         {{"type", "tool_use"}, {"id", id}, {"name", tool}, {"input", input}})}));
    return add("user", json::array({json::object({{"type", "tool_result"},
                                                  {"tool_use_id", id},
                                                  {"content", output},
                                                  {"is_error", fails}})}));
  }
  claude_session& add(const char* role, const json& content) {
    last_time += std::chrono::seconds{1};
    lines_ += json::object({{"type", role},
                            {"sessionId", id_},
                            {"cwd", cwd_.string()},
                            {"gitBranch", branch_},
                            {"entrypoint", entrypoint_},
                            {"timestamp", iso_time(last_time)},
                            {"message", json::object({{"role", role}, {"content", content}})}})
                  .dump() +
              '\n';
    return *this;
  }

  std::string id_;
  fs::path cwd_;
  std::string branch_;
  std::string entrypoint_ = "cli";
  static inline timestamp last_time = now() - std::chrono::minutes{20};
  std::string lines_;
};

struct shop_with_work : sandbox {
  shop_with_work() {
    write(project / "site/header.css", ".logo { margin: 0 }\n");
    git(project, {"add", "."});
    git(project, {"commit", "-qm", "Style the header"});
    write(project / "billing/export.py", "def export_invoices():\n    return schema()\n");
    git(project, {"add", "."});
    git(project, {"commit", "-qm", "Export invoices"});
    const auto hash = git(project, {"rev-parse", "--short", "HEAD"});
    session("first-session")
        .user("Port the invoice export to the new schema")
        .run("pytest tests/export", "KeyError: 'vat_rate' is missing from the row", true)
        .edit("billing/export.py")
        .run("pytest tests/export", "3 passed")
        .run("git commit -am 'Export invoices'",
             format("[{} {}] Export invoices", branch(), trim(hash)))
        .agent("The root cause is that old rows have no VAT rate.")
        .capture(*this);
    run({"ingest", "log"});
  }

  std::string branch() const {
    return std::string{trim(git(project, {"branch", "--show-current"}))};
  }
  claude_session session(const std::string& id) const { return {id, project, branch()}; }
  std::string first_id() const {
    return run_json({"sessions"}).items().back()["episode_id"].text();
  }

  std::string hook(const std::string& event, json::members fields = {}, const fs::path& cwd = {},
                   const char* asker = "asking") const {
    fields.insert(fields.end(),
                  {{"cwd", (cwd.empty() ? project : cwd).string()}, {"session_id", asker}});
    auto said = run({"hooks", "claude-code", event}, json::object(fields).dump());
    settle();
    return said;
  }
  std::string call_tool(const std::string& tool, const json::members& arguments) const {
    const auto request = json::object(
        {{"jsonrpc", "2.0"},
         {"id", 1},
         {"method", "tools/call"},
         {"params", json::object({{"name", tool}, {"arguments", json::object(arguments)}})}});
    return json::parse_or_null(run({"mcp"}, request.dump() + '\n'))["result"]["content"]
        .items()
        .at(0)["text"]
        .text();
  }
};

TEST_CASE_FIXTURE(shop_with_work, "sessions are listed, filtered and opened") {
  CHECK(run({"sessions"}) == has{"Port the invoice export"});
  CHECK(run_json({"sessions", "--file", "billing", "--agent", "claude-code"}).items().size() == 1);
  for (const auto& [flag, value] : {std::pair{"--file", "site"},
                                    {"--agent", "codex"},
                                    {"--branch", "other"},
                                    {"--until", "3 days ago"}})
    CHECK(run_json({"sessions", flag, value}).items().empty());
  const auto brief = run({"show", first_id()});
  CHECK(brief == has{"old rows have no VAT rate"});
  CHECK_FALSE(contains(brief, "3 passed"));
  CHECK(run({"show", first_id(), "--full"}) == has{"tool output:\n    > 3 passed"});
  CHECK_FALSE(contains(run({"show", "first-session", "--from", "3"}), "[0] person"));
  CHECK(run({"blame", "billing/export.py:1"}) == has{"old rows have no VAT rate"});
}

TEST_CASE_FIXTURE(shop_with_work, "episodes are built again, and go with a purge") {
  const auto before = run({"sessions", "--json"});
  write(memory / "local/episodes.sqlite", "no database");
  CHECK(run({"sessions", "--json"}) == before);
  run({"purge", "--session", run_json({"sessions"}).items().at(0)["session_id"].text()});
  CHECK(run_json({"sessions"}).items().empty());
  CHECK_FALSE(holds("old rows have no VAT rate"));
}

TEST_CASE_FIXTURE(shop_with_work, "a request gets files and like work, and a follow-up nothing") {
  const auto said = hook("user-prompt-submit",
                         {{"prompt", "The invoice export needs the new schema for credit notes"}});
  CHECK(said == has{"earlier work: billing/export.py"});
  CHECK(
      hook("user-prompt-submit", {{"prompt", "and port the invoice export schema again"}}).empty());
}

TEST_CASE_FIXTURE(shop_with_work, "a failure gets what worked the last time") {
  const auto said = hook("post-tool-use-failure",
                         {{"tool_name", "Bash"},
                          {"tool_input", json::object({{"command", "pytest -x"}})},
                          {"error", "Exit code 1\nKeyError: 'vat_rate' is missing from the row"}});
  CHECK(said == has{"after edits of billing/export.py"});
}

TEST_CASE_FIXTURE(shop_with_work, "each worktree keeps its own unfinished work") {
  const auto other = root / "code/shop-logo";
  git(project, {"worktree", "add", "-qb", "logo", other.string()});
  claude_session{"logo-session", other, "logo"}
      .user("Centre the logo in the header")
      .edit("site/header.css")
      .capture(*this);
  session("retry-session")
      .user("Add a retry helper for the tax client")
      .edit("billing/export.py")
      .agent("The helper is there. Want me to wire it in next?")
      .capture(*this);
  const auto here = hook("session-start");
  CHECK(here == has{"wire it in next"});
  CHECK_FALSE(contains(here, "logo"));
  const auto there = run({"resume"}, {}, other);
  CHECK(there == has{"Centre the logo"});
  CHECK_FALSE(contains(there, "retry"));
  CHECK(run({"handoff"}) == has{"wire it in next"});
}

TEST_CASE_FIXTURE(shop_with_work,
                  "a script's run is unfinished work only if it changed something") {
  auto scripted = session("scripted-session").started_by_a_script();
  scripted.user("Add a retry helper for the tax client").run("ls", "billing");
  bool is_told = false;
  SUBCASE("it only looked") {}
  SUBCASE("it edited") {
    scripted.edit("billing/export.py");
    is_told = true;
  }
  scripted.agent("I know how to do it. Want me to wire it in next?").capture(*this);
  CHECK(contains(hook("session-start"), "wire it in next") == is_told);
}

TEST_CASE_FIXTURE(shop_with_work, "what the person left for later is told until it is taken up") {
  session("logo-session")
      .user("Centre the logo in the header")
      .edit("site/header.css")
      .agent("The logo is in the middle of the header now.")
      .user("Thanks a lot. The coupon banner still needs its Danish translation.")
      .capture(*this);
  const auto told = hook("session-start");
  CHECK(told == has{"left this for later: \\\"The coupon banner"});
  CHECK(told != has{"got no answer"});
  session("banner-session")
      .user("Put the coupon banner into Danish")
      .edit("site/header.css")
      .agent("The banner has its Danish words now.")
      .capture(*this);
  CHECK(hook("session-start", {}, {}, "later") != has{"for later"});
}

TEST_CASE_FIXTURE(shop_with_work,
                  "a like problem brings its cause, and small talk brings nothing") {
  session("stock-session")
      .user("Why is the stock count wrong after a sale?")
      .run("grep -r stock billing", "billing/export.py")
      .agent("The count lags because the Redis cache outlives each webhook by an hour.")
      .capture(*this);
  CHECK(hook("user-prompt-submit", {{"prompt", "Thanks for all that, have a lovely weekend"}}, {},
             "other")
            .empty());
  CHECK(hook("user-prompt-submit", {{"prompt", "Prices in Redis ignore the webhook"}}) ==
        has{"outlives each webhook"});
}

TEST_CASE_FIXTURE(shop_with_work, "a handoff starts the other agent with the brief") {
  write(root / "bin/codex", "#!/bin/sh\nprintf 'started with %s' \"$1\"\n");
  fs::permissions(root / "bin/codex", fs::perms::owner_all);
  env.variables["PATH"].insert(0, (root / "bin:").string());
  CHECK(run({"handoff", first_id(), "--to", "codex"}).starts_with("started with [gitmem memory]"));
}

TEST_CASE_FIXTURE(shop_with_work, "an accepted plan gives the title, and no rule") {
  session("plan-session")
      .user(
          "Implement the following plan:\n\n# Plan: Move carts to Redis\n\nAlways use pipelines "
          "for writes.")
      .edit("billing/export.py")
      .agent("Done.")
      .capture(*this);
  CHECK(run({"sessions"}) == has{"Move carts to Redis"});
  CHECK_FALSE(contains(run({"view", "--list"}), "pipelines"));
}

TEST_CASE_FIXTURE(shop_with_work,
                  "an agent finds an old error, opens its episode, and reads the turns") {
  CHECK(call_tool("search_memory", {{"query", "KeyError vat_rate missing"}}) ==
        has{"after edits of billing/export.py"});
  CHECK(call_tool("open_episode", {{"id", first_id()}}) == has{"old rows have no VAT rate"});
  CHECK(call_tool("read_turns", {{"id", first_id()}, {"turn", 2}}) == has{"tool output (failed)"});
  CHECK(call_tool("blame", {{"place", "billing/export.py:1"}}) == has{"Port the invoice export"});
}

TEST_CASE_FIXTURE(shop_with_work,
                  "decisions and stats tell what was picked and what was repeated") {
  session("queue-session")
      .user("How should we queue the mails? Make sure to update the changelog")
      .agent("Option A: Redis streams\nOption B: a Postgres table\nWhich one?")
      .user("go with B")
      .edit("billing/export.py")
      .agent("Done.")
      .capture(*this);
  session("fax-session")
      .user("Drop the fax importer and make sure to update the changelog")
      .agent("Done.")
      .capture(*this);
  CHECK(run({"decisions"}) == has{"a Postgres table; not Redis streams"});
  const auto repeats = run_json({"stats"})["repeats"].items();
  REQUIRE(repeats.size() == 1);
  CHECK(repeats[0]["text"].text() == has{"update the changelog"});
}

}  // namespace
}  // namespace gitmem::test
