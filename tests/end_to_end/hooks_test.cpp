#include "frontends/hooks/hook_log.hpp"
#include "frontends/hooks/protocol.hpp"
#include "storage/os/files.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

using config::hook_event;

hooks::hook_call call_of(std::string_view tool, hook_event event, std::string_view payload,
                         const environment& env = {}) {
  return must(hooks::read_call(*config::find_client(tool), event, must(json::parse(payload)), env));
}

std::string payload_for(const sandbox& box, json::members fields = {}) {
  fields.emplace_back("cwd", box.project.string());
  return json::object(fields).dump();
}

json::members shell_call(std::string_view command) {
  return {{"session_id", "s1"},
          {"tool_name", "Bash"},
          {"tool_input", json::object({{"command", command}})}};
}

storage::program_result run_shell(const sandbox& box, const std::string& script) {
  const auto gitmem = storage::own_program().replace_filename("gitmem");
  return must(storage::run_program(
      {.arguments = {"sh", "-c", script, gitmem}, .cwd = box.project, .env = box.env}));
}

TEST_CASE("every client's spelling of a shell call gives the same cue") {
  const std::map<std::string, std::string> payloads{
      {"claude-code", R"({"session_id":"s","tool_name":"Bash","tool_input":{"command":"make a"}})"},
      {"codex", R"({"session_id":"s","tool_input":{"command":["bash","-lc","make a"]}})"},
      {"copilot", R"({"sessionId":"s","toolName":"bash","toolArgs":"{\"command\":\"make a\"}"})"},
      {"amp", R"({"session_id":"s","tool_name":"Bash","tool_input":{"cmd":"make a"}})"}};
  for (const auto& [tool, payload] : payloads) {
    const auto asked = call_of(tool, hook_event::pre_tool_use, payload).asked.value();
    CHECK(asked.when == moment::before_tool);
    CHECK(asked.client == tool);
    CHECK(asked.session == "s");
    CHECK(asked.command == "make a");
  }
}

TEST_CASE("of three words, only a shell's last is a script") {
  for (const auto& words : {strings{"uv", "sync", "--frozen"}, strings{"gcc", "-c", "main.c"}}) {
    const auto payload = json::object({{"tool_input", json::object({{"command", words}})}});
    CHECK(call_of("codex", hook_event::pre_tool_use, payload.dump()).asked.value().command ==
          join(words, " "));
  }
}

TEST_CASE("a patch names its files and is no command") {
  const auto asked = call_of("codex", hook_event::pre_tool_use, R"({"tool_input":{"command":
    "*** Begin Patch\n*** Update File: src/a.py\n+x\n*** Add File: b.py\n*** End Patch"}})")
                         .asked.value();
  CHECK(asked.paths == strings{"src/a.py", "b.py"});
  CHECK(asked.command.empty());
}

TEST_CASE("a failed command is told by its exit code, wherever the client puts that") {
  const auto moment_of = [](std::string_view response) {
    const auto payload = format(R"({{"tool_input":{{"command":"make"}},{}}})", response);
    return call_of("gemini", hook_event::post_tool_use, payload).asked.value().when;
  };
  CHECK(moment_of(R"("tool_response":{"llmContent":"no rule\nExit Code: 2"})") == moment::failure);
  CHECK(moment_of(R"("tool_response":{"output":"x","exit_code":1})") == moment::failure);
  CHECK(moment_of(R"("toolResult":{"textResultForLlm":"<exited with exit code 2>"})") ==
        moment::failure);
  CHECK(moment_of(R"("toolResult":{"textResultForLlm":"<exited with exit code 0>"})") ==
        moment::after_tool);
  CHECK(moment_of(R"("tool_response":"done")") == moment::after_tool);
}

TEST_CASE("what an earlier hook said is no part of Gemini's prompt") {
  CHECK(call_of("gemini", hook_event::user_prompt_submit,
                R"({"prompt":"<hook_context>old facts</hook_context>\n\nship it"})")
            .asked.value()
            .prompt == "ship it");
}

TEST_CASE("a subagent has a session of its own") {
  const auto asked =
      call_of("claude-code", hook_event::subagent_start, R"({"session_id":"s","agent_id":"a"})")
          .asked.value();
  CHECK(asked.parent_session == "s");
  CHECK(asked.session == "s.a");
}

TEST_CASE("each client is answered in its own shape") {
  const auto reply = [](std::string_view tool, hook_event event, std::string_view context,
                        std::string_view refusal = "") {
    return std::string{trim(render_reply(call_of(tool, event, "{}"), context, refusal))};
  };
  CHECK(reply("codex", hook_event::session_start, "x") ==
        R"({"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"x"}})");
  CHECK(reply("gemini", hook_event::user_prompt_submit, "x") ==
        R"({"hookSpecificOutput":{"hookEventName":"BeforeAgent","additionalContext":"x"}})");
  CHECK(reply("copilot", hook_event::session_start, "x") == R"({"additionalContext":"x"})");
  CHECK(reply("claude-code", hook_event::session_start, "").empty());
  CHECK(reply("gemini", hook_event::pre_tool_use, "x").empty());

  CHECK(reply("gemini", hook_event::pre_tool_use, "", "no") ==
        R"({"decision":"deny","reason":"no"})");
  CHECK(reply("copilot", hook_event::pre_tool_use, "", "no") ==
        R"({"permissionDecision":"deny","permissionDecisionReason":"no"})");
  CHECK(reply("claude-code", hook_event::pre_tool_use, "", "no") ==
        has{R"("hookEventName":"PreToolUse","permissionDecision":"deny")"});
}

TEST_CASE("a client that runs another's hooks is recognised") {
  const auto caller = [](std::string_view tool, std::string_view payload, const environment& env) {
    return call_of(tool, hook_event::stop, payload, env).caller->name;
  };
  const environment copilot{{{"COPILOT_CLI", "1"}}};
  const environment nested{{{"COPILOT_CLI", "1"}, {"CLAUDECODE", "1"}}};
  constexpr auto stamped = R"({"timestamp":"2026-01-01","hook_event_name":"Stop"})";
  CHECK(caller("claude-code", stamped, copilot) == "copilot");
  CHECK(caller("claude-code", stamped, nested) == "copilot");
  CHECK(caller("claude-code", "{}", nested) == "claude-code");
  CHECK(caller("claude-code", stamped, {}) == "vscode");
  CHECK(caller("claude-code", R"({"cursor_version":"2"})", {}) == "cursor");
  CHECK(caller("copilot", stamped, {}) == "vscode");
  CHECK(caller("copilot", R"({"timestamp":1})", {}) == "copilot");
}

TEST_CASE("Copilot is answered once, by its own hooks if it has them") {
  sandbox box;
  box.remember("Always deploy with the blue script", {"--kind", "rule"});
  box.env.variables["COPILOT_CLI"] = "1";
  const strings borrowed{"hooks", "claude-code", "session-start"};
  CHECK(must(json::parse(box.run(borrowed, payload_for(box))))["additionalContext"].text() ==
        has{"blue script"});
  box.run({"hooks", "copilot", "install"});
  CHECK(box.run(borrowed, payload_for(box)).empty());
  CHECK(box.run({"hooks", "copilot", "session-start"}, payload_for(box)) == has{"blue script"});
}

TEST_CASE("Cursor's failures are read, and it is answered in its own shape") {
  const auto failure = [](hook_event event, std::string_view members) {
    const auto payload = format(R"({{"tool_input":{{"command":"make"}},{}}})", members);
    const auto asked = call_of("cursor", event, payload, {}).asked.value_or(cue{});
    return asked.when == moment::failure ? asked.output : "";
  };
  CHECK(failure(hook_event::post_tool_use,
                R"("tool_output":"{\"exitCode\":1,\"stderr\":\"no\"}")") == "no");
  CHECK(failure(hook_event::post_tool_use, R"("tool_output":"{\"exitCode\":0,\"stdout\":\"ok\"}")")
            .empty());
  CHECK(failure(hook_event::post_tool_use_failure, R"("error_message":"timed out")") ==
        "timed out");

  const auto reply = [](hook_event event, std::string_view refusal) {
    return must(json::parse(hooks::render_reply(call_of("cursor", event, "{}", {}), "x", refusal)));
  };
  CHECK(reply(hook_event::post_tool_use, "").dump() == R"({"additional_context":"x"})");
  CHECK(reply(hook_event::pre_tool_use, "no")["permission"].text() == "deny");
}

TEST_CASE("a rule that cannot be said before a tool is said after it") {
  sandbox box;
  box.remember("Never run `terraform apply` by hand; it goes through Atlantis", {"--kind", "rule"});
  const auto payload = payload_for(box, shell_call("terraform apply"));
  CHECK(box.run({"hooks", "gemini", "pre-tool-use"}, payload).empty());
  CHECK(box.run({"hooks", "gemini", "after-tool"}, payload) == has{"Atlantis"});
}

TEST_CASE("a project that has opted out hears nothing") {
  sandbox box;
  box.remember("Always deploy with the blue script", {"--kind", "rule"});
  box.run({"config", "set", "enabled", "false", "--project", "shop"});
  CHECK(box.run({"hooks", "codex", "session-start"}, payload_for(box)).empty());
}

TEST_CASE("a turn from a client without transcripts is stored and learned from") {
  sandbox box;
  const auto events = json::array({json::object(
      {{"role", "user"}, {"content", "From now on, always run `make vet` before a release."}})});
  box.run({"hooks", "amp", "stop"}, payload_for(box, {{"session_id", "T-1"}, {"events", events}}));
  box.settle();
  box.run({"dream", "--force"});
  CHECK(box.run({"view", "--list"}) == has{"make vet"});
  CHECK(box.git(box.project, {"status", "--porcelain"}).empty());
}

TEST_CASE("a hook exits with 0 and says nothing, whatever goes wrong") {
  sandbox box;
  box.run({"init"});
  const auto is_quiet = [](const storage::program_result& done) {
    return done.exit_code == 0 && done.out.empty();
  };
  const strings hook{"hooks", "codex", "pre-tool-use"};
  for (const auto& payload : strings{"", "{", "[]", R"({"cwd":3})", std::string(9000, '[')})
    CHECK(is_quiet(box.call(hook, payload)));
  CHECK(is_quiet(box.call({"hooks", "codex", "no-such-event"}, "{}")));
  CHECK(is_quiet(box.call({"hooks", "codex", "stop", "--payload-file", "missing"})));
  CHECK(is_quiet(run_shell(box, R"("$0" hooks codex stop <&-)")));
  CHECK(is_quiet(run_shell(box, R"(mkfifo ../open && "$0" hooks codex stop 0<>../open)")));
  write(box.umx / "config.yaml", "a: [");
  CHECK(is_quiet(box.call(hook, payload_for(box))));
  CHECK(hooks::hook_log{{box.umx}}.failures().size() == 10);
}

TEST_CASE("a hook that crashes exits with 0, and doctor tells") {
  sandbox box;
  box.run({"init"});
  box.call({"hooks", "codex", "stop"}, "{}");
  // Opening the pipe for writing returns once the hook is reading it.
  const auto done = run_shell(box, R"(mkfifo ../late; "$0" hooks codex stop --payload-file ../late &
                                      exec 3>../late; kill -SEGV $!; wait $!)");
  CHECK(done.exit_code == 0);
  CHECK(box.run({"doctor"}) == has{"the hook crashed"});
}

TEST_CASE("the log of failures holds no secret, and does not create the home") {
  sandbox box;
  const auto token = "gh" + std::string{"p_Zq81LmXv02Hd73KpWs49Bn56TyCe18aB3dE9"};
  const strings hook{"hooks", "codex", "stop", "--payload-file", token};
  box.run(hook);
  CHECK(!storage::is_folder(box.umx));
  box.run({"init"});
  box.run(hook);
  CHECK(hooks::hook_log{{box.umx}}.failures().size() == 1);
  CHECK(!box.holds(token));
}

}  // namespace
}  // namespace gitmem::test
