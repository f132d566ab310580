#include "frontends/hooks/protocol.hpp"

#include "storage/os/files.hpp"

namespace gitmem::hooks {
namespace {

using keys = std::initializer_list<std::string_view>;

/// The clients agree on what a payload holds, but not on its spelling.
json first_of(const json& object, keys spellings) {
  for (const auto key : spellings)
    if (auto value = object[key]; !value.is_null())
      return value;
  return {};
}

const client* caller_of(const client* named, const json& payload, const environment& env) {
  if (named->name == "copilot")  // Copilot itself names no event.
    return first_of(payload, {"hook_event_name", "hookEventName"}).is_null() ||
                   !env["COPILOT_CLI"].empty()
               ? named
               : config::find_client("vscode");
  if (named->name != "claude-code")
    return named;
  if (payload["cursor_version"].is_text())
    return config::find_client("cursor");
  // Droid and Qwen Code install Claude Code's plugins.
  const auto transcript = payload["transcript_path"].text();
  for (const auto* other : {config::find_client("droid"), config::find_client("qwen")})
    if (transcript.starts_with(other->locate(other->transcript_folder, env).native()))
      return other;
  // Variables alone cannot tell, since one agent may have been started from another's shell.
  const bool stamped = !payload["timestamp"].is_null();
  const bool in_claude = !env["CLAUDECODE"].empty();
  if (!env["COPILOT_CLI"].empty())
    return stamped || !in_claude ? config::find_client("copilot") : named;
  return stamped && !in_claude ? config::find_client("vscode") : named;
}

/// Gemini puts what earlier hooks said in front of the prompt.
std::string typed_part(const std::string& prompt) {
  constexpr std::string_view closing = "</hook_context>";
  const auto end = prompt.starts_with("<hook_context>") ? prompt.rfind(closing) : std::string::npos;
  return end == std::string::npos ? prompt : std::string{trim(prompt.substr(end + closing.size()))};
}

strings patched_files(std::string_view patch) {
  strings files;
  for (const auto line : lines_of(patch))
    for (const std::string_view label : {"*** Update File:", "*** Add File:", "*** Delete File:"})
      if (line.starts_with(label))
        files.emplace_back(trim(line.substr(label.size())));
  return files;
}

/// Of `bash -lc SCRIPT` and its like, only the script.
std::string line_of_argv(const strings& words) {
  const bool runs_a_script = words.size() == 3 && words[0].ends_with("sh") &&
                             words[1].starts_with('-') && words[1].ends_with('c');
  return runs_a_script ? words[2] : join(words, " ");
}

void read_tool(const json& payload, cue& asked) {
  asked.tool = first_of(payload, {"tool_name", "toolName"}).text();
  auto input = first_of(payload, {"tool_input", "toolArgs"});
  if (input.is_text())  // JSON in a string, or a patch
    input = json::parse(input.text()).value_or(json::object({{"input", input}}));

  const auto command = first_of(input, {"command", "cmd"});
  const auto patch = first_of(input, {"patchText", "patch", "input", "command"}).text();
  if (trim(patch).starts_with("*** Begin Patch")) {
    asked.paths = patched_files(patch);
    for (const auto line : lines_of(patch))
      if (line.starts_with('+'))
        asked.written.append(line.substr(1)).push_back('\n');
    return;
  }
  asked.command = command.is_text() ? command.text() : line_of_argv(command.texts());

  const keys new_text{"new_string", "newString", "new_str", "content",  "file_text",
                      "new_source", "code",      "newText", "new_text", "after"};
  asked.written = first_of(input, new_text).text();
  asked.paths = first_of(input, {"files", "paths", "filePaths"}).texts();
  for (const auto& edit : first_of(input, {"edits", "replacements"}).items()) {
    asked.written += first_of(edit, new_text).text() + '\n';
    add_once(asked.paths, edit["filePath"].text());
  }
  for (const auto key : keys{"file_path", "filePath", "path", "absolute_path", "notebook_path"})
    add_once(asked.paths, input[key].text());
}

std::string output_of(const json& response) {
  if (response.is_text())
    return response.text();
  strings parts;
  for (const auto key :
       keys{"stdout", "stderr", "output", "llmContent", "textResultForLlm", "text_result_for_llm"})
    add_once(parts, response[key].text());
  return join(parts, "\n");
}

/// Claude Code and Cursor have an event for a failed command. Gemini and Copilot add a line with
/// the exit code. Codex passes on the bare output, which recall judges by its words.
bool has_failed(const json& response, std::string_view output) {
  if (const auto code = first_of(response, {"exit_code", "exitCode"}).integer())
    return *code != 0;
  const auto ending = tail_bytes(output, 400);
  for (const std::string_view label : {"Exit Code: ", "with exit code "})
    if (const auto at = ending.rfind(label); at != std::string_view::npos)
      return !ending.substr(at + label.size()).starts_with('0');
  return false;
}

moment read_result(const hook_call& call, const json& payload, cue& asked) {
  auto response =
      first_of(payload, {"tool_response", "tool_result", "toolResult", "error", "error_message"});
  if (const auto output = payload["tool_output"]; response.is_null()) {  // JSON in a string
    const auto parsed = json::parse_or_null(output.text());
    response = parsed.is_object() ? parsed : output;
  }
  if (call.event == hook_event::post_tool_use_failure || !asked.command.empty())
    asked.output = output_of(response);
  return call.event == hook_event::post_tool_use_failure ||
                 (!asked.command.empty() && has_failed(response, asked.output))
             ? moment::failure
             : moment::after_tool;
}

/// Where nothing tells, nobody is taken to be there.
bool is_attended(const hook_call& call, const json& payload, const environment& env) {
  constexpr std::size_t start_of_a_header = 2048;
  const auto agent = call.caller->name;
  if (!env["CI"].empty() || !call.asked || !call.asked->parent_session.empty())
    return false;
  if (const auto entry = env["CLAUDE_CODE_ENTRYPOINT"]; agent == "claude-code")
    return !entry.starts_with("sdk") && entry != "mcp" && !entry.ends_with("-action");
  if (agent == "gemini")
    return call.event == hook_event::user_prompt_submit &&
           !payload["prompt"].text().starts_with("<hook_context>");
  if (agent == "codex" && call.transcript) {
    const auto header = storage::read_start(*call.transcript, start_of_a_header).value_or("");
    return contains(header, R"("source":"cli")") || contains(header, R"("source":"vscode")");
  }
  return payload["attended"].boolean().value_or(call.caller->is_always_attended);
}

std::optional<cue> cue_of(const hook_call& call, const json& payload) {
  cue asked{.client = std::string{call.caller->name}, .session = call.session};
  // A subagent has a context of its own, in which nothing has been said yet.
  const auto subagent = first_of(payload, {"agent_id", "agentId"}).text();
  if (!subagent.empty() || call.event == hook_event::subagent_start)
    asked.parent_session =
        std::exchange(asked.session, subagent.empty() ? "" : asked.session + '.' + subagent);

  switch (call.event) {
    case hook_event::session_start:
      asked.when = moment::session_start;
      asked.after_compaction = payload["source"].text() == "compact";
      return asked;
    case hook_event::user_prompt_submit:
      asked.when = moment::prompt;
      asked.prompt = typed_part(first_of(payload, {"submitted_prompt", "prompt"}).text());
      return asked;
    case hook_event::pre_tool_use:
      asked.when = moment::before_tool;
      read_tool(payload, asked);
      return asked;
    case hook_event::post_tool_use:
    case hook_event::post_tool_use_failure:
      read_tool(payload, asked);
      asked.when = read_result(call, payload, asked);
      return asked;
    case hook_event::subagent_start:
      asked.when = moment::subagent_start;
      return asked;
    default:
      return std::nullopt;
  }
}

}  // namespace

result<hook_call> read_call(const client& named, hook_event event, const json& payload,
                            const environment& env) {
  if (!payload.is_object())
    return fail(errc::invalid, "the payload is no JSON object");
  const auto cwd = first_of(payload, {"cwd", "working_dir"});
  if (!cwd.is_null() && !cwd.is_text())
    return fail(errc::invalid, "the payload's cwd is no text");
  const auto& caller = *caller_of(&named, payload, env);
  hook_call call{.caller = &caller,
                 .borrowed = &caller.hook_host() != &named.hook_host(),
                 .event = event,
                 .cwd = cwd.text()};
  if (const auto roots = payload["workspace_roots"].texts(); call.cwd.empty() && !roots.empty())
    call.cwd = roots.front();
  if (const auto path = first_of(payload, {"transcript_path", "transcriptPath"}).text();
      !path.empty())
    call.transcript = path;
  if (event == hook_event::session_start && caller.name == "droid")
    call.shell_file = payload["CLAUDE_ENV_FILE"].text();
  for (const auto& item : payload["events"].items())
    call.turn += item.dump() + '\n';
  call.session = first_of(payload, {"session_id", "sessionId", "conversation_id"}).text();
  call.asked = cue_of(call, payload);
  if (call.asked)
    call.asked->is_attended = is_attended(call, payload, env);
  return call;
}

bool takes_context(const hook_call& call) {
  return call.caller->hears_hooks() &&
         (call.event != hook_event::pre_tool_use || call.caller->hears_before_tool);
}

std::string render_reply(const hook_call& call, std::string_view context, std::string_view refusal,
                         std::string_view notice) {
  const auto shape = call.borrowed && call.caller->reply == config::reply_shape::flat
                         ? config::reply_shape::both
                         : call.caller->reply;
  const bool refuses = !refusal.empty() && call.event == hook_event::pre_tool_use;
  if (refuses && shape == config::reply_shape::decision)
    return json::object({{"decision", "deny"}, {"reason", refusal}}).dump() + '\n';
  if (shape == config::reply_shape::block)
    return refuses ? json::object({{"decision", "block"}, {"reason", refusal}}).dump() + '\n' : "";

  json::members said;
  if (refuses)
    said = {{"permissionDecision", "deny"}, {"permissionDecisionReason", refusal}};
  if (!context.empty() && takes_context(call))
    said.emplace_back("additionalContext", context);
  if (said.empty())
    return notice.empty() ? "" : json::object({{"systemMessage", notice}}).dump() + '\n';

  auto top = shape == config::reply_shape::flat || shape == config::reply_shape::both
                 ? said
                 : json::members{};
  if (shape == config::reply_shape::snake_case)
    top = refuses ? json::members{{"permission", "deny"},
                                  {"agent_message", refusal},
                                  {"user_message", refusal}}
                  : json::members{{"additional_context", context}};
  if (shape == config::reply_shape::snake_case && call.event == hook_event::user_prompt_submit)
    top.emplace_back("continue", true);
  if (shape == config::reply_shape::snake_case ? call.borrowed
                                               : shape != config::reply_shape::flat) {
    auto event = call.caller->own_name(call.event);
    if (call.borrowed || event.empty())
      event = config::find_client("claude-code")->own_name(call.event);
    said.emplace(said.begin(), "hookEventName", event);
    top.emplace_back("hookSpecificOutput", json::object(said));
  }
  if (!notice.empty())
    top.emplace_back("systemMessage", notice);
  return json::object(top).dump() + '\n';
}

}  // namespace gitmem::hooks
