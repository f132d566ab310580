#include "tests/support/dreamer.hpp"

// What a person sees and corrects from the command line, and what hooks ask of agents.
namespace gitmem::test {
namespace {

struct regular : dreamer {
  void keep_asking() const {
    say("a", "Fix the header, and make sure to update the changelog", 3);
    say("b", "Add the export, and make sure to update the changelog", 2);
    dream();
  }

  json hook(const std::string& event, json::members fields,
            const std::string& session = "now") const {
    fields.insert(fields.end(), {{"cwd", project.string()}, {"session_id", session}});
    auto said =
        json::parse_or_null(run({"hooks", "claude-code", event}, json::object(fields).dump()));
    settle();
    return said;
  }
  std::string prompt(const std::string& words, const std::string& session = "now") const {
    return hook("user-prompt-submit", {{"prompt", words}}, session).dump();
  }

  /// Runs the command on a terminal, with these lines typed.
  std::string on_terminal(const std::string& arguments, const std::string& typed) const {
    const auto line = format("{} {}", program().string(), arguments);
    return must(storage::run_program({{"script", "-qec", line, "/dev/null"}, project, env, typed}))
        .out;
  }
  static fs::path program() { return storage::own_program().parent_path() / "gitmem"; }
};

TEST_CASE_FIXTURE(regular,
                  "a bare gitmem shows the project, and help leads with a dozen commands") {
  remember("Tags are signed.");
  CHECK(run({}) == has{"shop: 1 fact"});
  CHECK(run({}, "", home) == has{"Usage:"});
  CHECK(lines_of(run({"--help"})).size() < 24);
  CHECK(run({"help", "all"}) == has{"archive-sessions"});
  CHECK(run({"drafts", "--json"}) == run({"drafts", "list", "--json"}));
  CHECK(on_terminal("health", "") != has{"entrenchment"});
}

TEST_CASE_FIXTURE(regular,
                  "several facts are forgotten, restored and confirmed by ids or filters") {
  const auto one = remember("Tags are signed.");
  const auto other = remember("Releases are signed.");
  keep_asking();
  CHECK(call({"forget", one, "ZZZZZZ"}).exit_code == 1);
  CHECK(lines_of(listed()).size() == 3);
  CHECK(run({"forget", one, other}) == has{"Releases are signed."});
  CHECK(lines_of(listed()).size() == 1);
  CHECK(call({"restore", "--matching", "signed"}).exit_code == 1);
  CHECK(run({"restore", "--matching", "tag", "--dry-run"}) != has{"Releases"});
  run({"restore", "--since", "yesterday", "--yes"});
  CHECK(lines_of(listed()).size() == 3);
  CHECK(run_json({"confirm", "--learned", "--yes"}).items().size() == 1);
  CHECK(is_confirmed(stored("changelog")));
  CHECK(call({"forget"}).exit_code == 2);
}

TEST_CASE_FIXTURE(regular, "the opening block is corrected line by line") {
  remember("Never deploy on Fridays.", {"--kind", "rule"});
  keep_asking();
  CHECK(run({"opening"}) == has{"gitmem's remember"});
  on_terminal("opening", "f\ne\nUpdate the changelog with every change.\n");
  CHECK(lines_of(listed()).size() == 1);
  CHECK(listed() == has{"with every change"});
}

TEST_CASE_FIXTURE(regular, "the person is told once what was just learned") {
  say("a", "From now on never use floats for money.");
  bool is_told = true;
  SUBCASE("by default") {}
  SUBCASE("unless that is off") {
    run({"config", "set", "hooks.tell_learned", "false"});
    is_told = false;
  }
  dream();
  env.variables["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli";
  CHECK(prompt("Centre the logo") != has{"learned"});
  env.variables["CLAUDE_CODE_ENTRYPOINT"] = "cli";
  CHECK(
      contains(hook("user-prompt-submit", {{"prompt", "Centre the logo"}})["systemMessage"].text(),
               "gitmem forget") == is_told);
  CHECK(prompt("Centre the logo") != has{"learned"});
}

TEST_CASE_FIXTURE(regular,
                  "an agent is asked to save a repeated instruction, at one prompt in ten") {
  keep_asking();
  const std::string again = "Drop the fax importer, and make sure to update the changelog";
  env.variables["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli";
  CHECK(prompt(again, "headless") != has{"save it"});
  env.variables["CLAUDE_CODE_ENTRYPOINT"] = "cli";
  std::vector<int> asked_at;
  for (int n = 0; n < 12; ++n)
    if (contains(prompt(again, format("session-{}", n)), "save it"))
      asked_at.push_back(n);
  CHECK(asked_at == std::vector{0, 10});
}

TEST_CASE_FIXTURE(regular, "an agent is asked to save what solved a stubborn failure") {
  remember("Tags are signed.");
  const auto ran = [&](const char* event, const char* key, const char* output) {
    return hook(event, {{"tool_name", "Bash"},
                        {"tool_input", json::object({{"command", "make check"}})},
                        {key, output}})
        .dump();
  };
  for (int failures = 1; failures <= 3; ++failures) {
    ran("post-tool-use-failure", "error", "ld: no such symbol");
    CHECK(contains(ran("post-tool-use", "tool_response", "ok"), "save it") == (failures == 3));
  }
}

TEST_CASE_FIXTURE(regular, "what the person keeps saying is suggested for the team's file, once") {
  keep_asking();
  write(project / "CLAUDE.md", "# Shop\r\n");
  CHECK(run({"suggest"}) == has{"Add the export"});
  CHECK(call({"suggest", "--all"}).out == has{"+- Make sure to update the changelog."});
  CHECK(read(project / "CLAUDE.md") == "# Shop\r\n");
  run({"suggest", "--all", "--yes"});
  CHECK(read(project / "CLAUDE.md") == "# Shop\r\n\r\n- Make sure to update the changelog.\r\n");
  CHECK(run_json({"suggest"})["suggestions"].items().empty());
}

TEST_CASE_FIXTURE(regular, "on a terminal a bridge shows its change first") {
  remember("Tags are signed.");
  CHECK(on_terminal("bridge sync --target AGENTS.md", "n\n") == has{"Tags are signed."});
  CHECK_FALSE(fs::exists(project / "AGENTS.md"));
}

TEST_CASE_FIXTURE(regular, "text without a role is told to make no fact") {
  CHECK(call({"collect", "--tool", "cursor"}, "Postgres runs on 5433 in dev").err ==
        has{"--role user"});
  CHECK(
      call({"collect", "--tool", "cursor", "--role", "user"}, "Postgres runs on 5433").err.empty());
}

TEST_CASE_FIXTURE(regular, "setup offers a model once, and --yes never takes one") {
  fs::create_directories(home / ".claude");
  write(root / "bin/claude", "#!/bin/sh\n");
  fs::permissions(root / "bin/claude", fs::perms::owner_all);
  env.variables["PATH"].insert(0, (root / "bin:").string());
  const auto provider = [&] { return run({"config", "get", "dream.provider_rotation"}); };
  CHECK(on_terminal("setup --yes", "") != has{"Anthropic"});
  CHECK(on_terminal("setup", "y\nn\nn\n") == has{"send Anthropic"});
  CHECK(on_terminal("setup", "y\ny\ny\n") != has{"Anthropic"});
  CHECK(provider() != has{"claude"});
  run({"setup", "--yes", "--model", "claude-code"});
  CHECK(provider() == has{"claude-cli"});
  CHECK(call({"setup", "--yes", "--model", "gpt"}).exit_code == 2);
}

TEST_CASE_FIXTURE(regular,
                  "setup lets agents read and save without a prompt, and takes that out again") {
  const files own{
      {".claude/settings.json", "{\n  \"permissions\": {\"allow\": [\"Bash(ls)\"]}\n}\n"},
      {".gemini/settings.json", "{\n  \"theme\": \"dark\"\n}\n"},
      {".codex/config.toml", "model = \"m\"\n"}};
  for (const auto& [path, content] : own)
    write(home / path, content);
  run({"setup", "--yes"});
  CHECK(read(home / ".claude/settings.json") != has{"search_memory"});
  run({"setup", "--yes", "--allow-tools"});
  for (const auto& [path, content] : own) {
    CHECK(read(home / path) == has{"search_memory"});
    CHECK(read(home / path) != has{"forget_memory"});
  }
  run({"setup", "--remove", "--yes"});
  for (const auto& [path, content] : own)
    CHECK(read(home / path) == content);
}

}  // namespace
}  // namespace gitmem::test
