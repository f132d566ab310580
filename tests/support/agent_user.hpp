#pragma once

#include "tests/support/dreamer.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {

/// A sandbox that is also reached as agents reach it: through hooks and MCP.
struct agent_user : dreamer {
  std::string payload(json::members fields = {}) const {
    fields.insert(fields.end(), {{"cwd", project.string()}, {"session_id", "one"}});
    return json::object(fields).dump();
  }

  /// What the hook replies, once the work that it left has ended. No hook may fail or complain.
  std::string hook(const std::string& event, const json::members& fields = {}) const {
    const auto done = call({"hooks", "claude-code", event}, payload(fields));
    CHECK(done.exit_code == 0);
    CHECK(done.err == "");
    settle();
    return done.out;
  }

  /// Ends a turn in which the user has said this.
  void end_turn(std::string_view words) const {
    write(root / "turn.jsonl", claude_user(words));
    hook("stop", {{"transcript_path", (root / "turn.jsonl").string()}});
  }

  static std::string tool_call(std::string_view name, const json::members& arguments) {
    const auto asked = json::object({{"name", name}, {"arguments", json::object(arguments)}});
    return json::object(
               {{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", asked}})
               .dump() +
           '\n';
  }

  std::string use_tool(std::string_view name, const json::members& arguments) const {
    return run({"mcp"}, tool_call(name, arguments));
  }

  /// The message of a command that must fail.
  std::string refusal(const strings& arguments) const {
    const auto done = call(arguments);
    INFO("gitmem ", join(arguments, " "));
    CHECK(done.exit_code == 1);
    return done.err + done.out;
  }

  /// Runs `gitmem` as the last argument of another program.
  storage::program_result call_under(strings wrapper, const strings& arguments,
                                     const std::string& input = {}) const {
    wrapper.push_back(storage::own_program().replace_filename("gitmem"));
    wrapper.insert(wrapper.end(), arguments.begin(), arguments.end());
    return must(storage::run_program({wrapper, project, env, input}));
  }

  fs::path bare_remote() const {
    git(root, {"init", "-q", "--bare", "-b", "main", "remote.git"});
    return root / "remote.git";
  }
};

}  // namespace gitmem::test
