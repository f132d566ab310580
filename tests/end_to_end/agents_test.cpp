// What must hold for every row of the table of agents, and for the plugins that are made from it.

#include "config/clients.hpp"
#include "storage/os/files.hpp"
#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

using config::client;
using config::hook_event;

struct agent_shell : agent_user {
  agent_shell() { remember("Always deploy with the blue script", {"--kind", "rule"}); }

  /// The command of an event's first hook, in any client's layout.
  static std::string line_in(const fs::path& file, const client& tool,
                             hook_event event = hook_event::session_start) {
    const auto first = must(json::parse(read(file)))["hooks"][tool.own_name(event)].items().at(0);
    const auto entry = first["hooks"].is_null() ? first : first["hooks"].items().at(0);
    return entry["command"].text() + entry["bash"].text();
  }

  static std::string plugin_line(const client& tool, hook_event event = hook_event::session_start) {
    return line_in(source_path(format("config/plugins/{}/hooks/hooks.json", tool.name)), tool,
                   event);
  }

  std::string shell(const std::string& line, const std::string& input) const {
    const auto done =
        must(storage::run_program({{shell_program, "-c", line}, project, env, input}));
    CHECK(done.exit_code == 0);
    CHECK(done.err == "");
    settle();
    return done.out;
  }

  /// What the line says at the start of a new session.
  std::string start(const std::string& line) {
    return shell(
        line, json::object({{"cwd", project.string()}, {"session_id", format("s{}", ++sessions)}})
                  .dump());
  }

  /// Where no shell's `PATH` has it, as for an agent in a desktop program.
  void link_program() const {
    must(storage::make_folders(home / ".local/bin"));
    fs::create_symlink(storage::own_program().replace_filename("gitmem"),
                       home / ".local/bin/gitmem");
  }

  std::string shell_program = "/bin/sh";
  int sessions = 0;
};

std::vector<const client*> packaged_clients() {
  std::vector<const client*> found;
  for (const auto& tool : config::all_clients())
    if (tool.package != config::package_format::none)
      found.push_back(&tool);
  return found;
}

TEST_CASE_FIXTURE(agent_shell, "every agent that hears hooks gets the opening block from its own") {
  for (const auto& tool : config::all_clients()) {
    if (tool.hooks == config::hook_format::none)
      continue;
    const std::string name{tool.name};
    CAPTURE(name);
    run({"setup", "--yes", "--no-learn", "--tool", name});
    const auto line = tool.hooks == config::hook_format::plugin
                          ? format("'{}' hooks {} session-start",
                                   storage::own_program().replace_filename("gitmem").string(), name)
                          : line_in(tool.locate(tool.hooks_file, env), tool);
    CHECK(contains(start(line), "blue script") == tool.hears_hooks());
  }
}

TEST_CASE_FIXTURE(agent_shell, "Goose is briefed by the MCP server, and refused in its own shape") {
  const auto greet = [&](std::string_view name) {
    return run({"mcp"}, format(R"({{"jsonrpc":"2.0","id":1,"method":"initialize",)"
                               R"("params":{{"clientInfo":{{"name":"{}"}}}}}})"
                               "\n",
                               name));
  };
  CHECK(greet("goose-cli") == has{"blue script"});
  CHECK_FALSE(contains(greet("claude-code"), "blue script"));

  remember("Never push with force", {"--kind", "rule", "--guard", "git push --force"});
  const auto reply =
      run({"hooks", "goose", "pre-tool-use"},
          json::object({{"working_dir", project.string()},
                        {"tool_input", json::object({{"command", "git push --force"}})}})
              .dump(),
          root);
  CHECK(must(json::parse(reply))["decision"].text() == "block");
}

TEST_CASE_FIXTURE(agent_shell, "Droid's hooks go where they hide none of the user's") {
  const auto own_file = home / ".factory/hooks.json";
  const std::string theirs = R"({"Stop": [{"hooks": [{"command": "say done"}]}]})";
  run({"setup", "--yes", "--tool", "droid"});
  CHECK_FALSE(fs::exists(own_file));
  write(own_file, theirs);
  run({"setup", "--yes", "--tool", "droid"});
  CHECK(must(json::parse(read(own_file)))["Stop"].items().size() == 2);
  run({"setup", "--yes", "--remove"});
  CHECK(read(own_file) == theirs);
  CHECK_FALSE(fs::exists(home / ".factory/settings.json"));
}

TEST_CASE_FIXTURE(agent_shell, "a command from Droid's shell has an agent's rights") {
  const auto id = remember("Carts expire daily");
  const auto script = root / "shell.sh";
  run({"hooks", "droid", "session-start"}, payload({{"CLAUDE_ENV_FILE", script.string()}}));
  const auto done = call_under({"sh", "-c", R"(. "$0"; exec "$@")", script}, {"confirm", id});
  CHECK(done.exit_code == 1);
  CHECK(done.err == has{"only a person"});
}

TEST_CASE_FIXTURE(agent_shell,
                  "Cursor's own hooks silence Claude Code's only if they are gitmem's") {
  const auto borrowed = [&] {
    return run({"hooks", "claude-code", "session-start"},
               json::object({{"cursor_version", "3"}, {"cwd", project.string()}}).dump());
  };
  write(home / ".cursor/hooks.json",
        R"({"hooks":{"sessionStart":[{"command":"entire hooks cursor session-start"}]}})");
  CHECK(borrowed() == has{"additional_context"});
  run({"hooks", "cursor", "install"});
  CHECK(borrowed() == "");
}

TEST_CASE_FIXTURE(agent_shell, "no agent is told what the AGENTS.md that it loads says") {
  write(project / "AGENTS.md", "- Always deploy with the blue script\n");
  run({"import"});
  const auto is_told = [&](const std::string& name) {
    return contains(run({"hooks", name, "session-start"}, payload()), "blue script");
  };
  for (const auto* name : {"pi", "qwen", "cline", "kilo", "droid"})
    CHECK_FALSE(is_told(name));
  CHECK(is_told("gemini"));
}

TEST_CASE("desktop programs are found in a Mac's Library") {
  const sandbox box;
  const auto library = box.home / "Library/Application Support";
  for (const auto* folder : {"Code/User", "Claude"})
    must(storage::make_folders(library / folder));
  box.run({"setup", "--yes"});
  CHECK(read(library / "Code/User/mcp.json") == has{"gitmem"});
  CHECK(read(library / "Claude/claude_desktop_config.json") == has{"gitmem"});
}

TEST_CASE("the plugins in the repository are those that `gitmem plugins .` writes") {
  const sandbox box;
  const auto written = box.run_json({"plugins", box.root / "made"})["files"].texts();
  for (const auto& path : written) {
    CAPTURE(path);
    CHECK(read(source_path(path)) == read(box.root / "made" / path));
  }
  for (const auto& path :
       storage::list_files(source_path("config/plugins"), "", storage::depth::recursive))
    CHECK(contains(written, "config/plugins/" + path));
}

TEST_CASE_FIXTURE(agent_shell, "without the program, a plugin says how to get it, and only once") {
  for (const auto* tool : packaged_clients()) {
    // This machine may have gitmem installed.
    const auto without = [](const std::string& line) {
      return replace_all(line, "command -v gitmem", "command -v no-gitmem");
    };
    CHECK(must(json::parse(start(without(plugin_line(*tool)))))["systemMessage"].text() ==
          has{"./run install"});
    CHECK(start(without(plugin_line(*tool, hook_event::pre_tool_use))) == "");
  }
}

TEST_CASE_FIXTURE(agent_shell, "a plugin answers unless the settings have a hook that does") {
  link_program();
  for (const auto* tool : packaged_clients()) {
    const std::string name{tool->name};
    CAPTURE(name);
    const auto file = tool->locate(tool->hooks_file, env);
    CHECK(start(plugin_line(*tool)) == has{"blue script"});

    run({"setup", "--yes", "--no-learn", "--tool", name});
    CHECK(start(plugin_line(*tool)) == "");
    CHECK(start(line_in(file, *tool)) == has{"blue script"});

    write(file, replace_all(read(file), "[ -x ", "[ -x /gone"));
    CHECK(start(plugin_line(*tool)) == has{"blue script"});
    run({"hooks", name, "install", "--scope", "project"});
    CHECK(start(plugin_line(*tool)) == "");
  }
}

// On macOS the first two are bash 3.2, and its tools differ from GNU's.
TEST_CASE_FIXTURE(agent_shell, "hook lines need no other program, in any login shell") {
  link_program();
  const auto& codex = *config::find_client("codex");
  run({"hooks", "claude-code", "install", "--scope", "user"});
  const auto installed =
      line_in(home / ".claude/settings.json", *config::find_client("claude-code"));
  for (const auto* program : {"/bin/sh", "/bin/bash", "/bin/zsh", "/usr/bin/fish"})
    for (const auto& line :
         storage::stamp_of(program) ? strings{installed, plugin_line(codex)} : strings{}) {
      shell_program = program;
      CAPTURE(shell_program);
      CHECK(start("export PATH=/nowhere; " + line) == has{"blue script"});
    }
}

TEST_CASE_FIXTURE(agent_shell, "Codex's approved plugin does not wait for hooks that are not") {
  link_program();
  const auto& codex = *config::find_client("codex");
  const auto approve = [&](const std::string& source) {
    must(storage::append_to_file(
        home / ".codex/config.toml",
        format("\n[hooks.state.\"{}:session_start:0:0\"]\ntrusted_hash = \"x\"\n", source)));
  };
  run({"setup", "--yes", "--no-learn", "--tool", "codex"});
  approve("gitmem@gitmem:hooks/hooks.json");
  CHECK(start(plugin_line(codex)) == has{"blue script"});
  approve(home / ".codex/hooks.json");
  CHECK(start(plugin_line(codex)) == "");
}

TEST_CASE_FIXTURE(agent_shell, "a plugin is enough for doctor, and doubles no tool of setup's") {
  link_program();
  write(home / ".claude/settings.json", R"({"enabledPlugins": {"gitmem@gitmem": true}})");
  CHECK_FALSE(contains(run({"doctor"}), "not set up"));

  const auto servers = must(json::parse(read(source_path("config/plugins/claude-code/.mcp.json"))));
  const auto tools = [&] {
    const auto reply = shell(servers["mcpServers"]["gitmem"]["args"].texts().at(1),
                             R"({"jsonrpc":"2.0","id":1,"method":"tools/list"})"
                             "\n");
    return must(json::parse(reply))["result"]["tools"].items().size();
  };
  CHECK(tools() > 0);
  run({"setup", "--yes", "--no-learn"});
  CHECK(tools() == 0);
}

}  // namespace
}  // namespace gitmem::test
