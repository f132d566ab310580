#include "pipeline/capture/readers/codex.hpp"

#include <re2/re2.h>

#include "config/clients.hpp"
#include "pipeline/capture/tool_calls.hpp"

// A rollout logs most things twice, for the model and for the screen. The model's side is read,
// since every generation has it. Only the calls that a script makes are on the screen's side alone.
namespace gitmem::capture {
namespace {

void add_rollouts(const fs::path& folder, paths& found) {
  for (auto& file : files_named(folder, "rollout-", ""))
    if (file.extension() == ".jsonl" || is_compressed(file))
      found.push_back(std::move(file));
}

paths files(const search& scope) {
  const auto live = scope.folder(agent::codex);
  const auto archived = scope.folder(agent::codex, "archived_sessions");
  paths found;
  add_rollouts(live, found);
  if (archived.filename() == "archived_sessions")
    add_rollouts(archived, found);
  if (found.empty() && scope.root)
    add_rollouts(*scope.root, found);
  return found;
}

void read_header(node header, transcript& found) {
  found.source_session_id = header["id"].text();
  found.cwd = header["cwd"].text();
  found.remote = header["git"]["repository_url"].text();
  found.started = header["timestamp"].time();
  found.headless = contains(strings{"exec", "mcp"}, header["source"].text()) ||
                   header["originator"].text() == "codex_exec";
  if (header["history_base"])
    found.reverted = found.started;
  const auto spawn = header["source"]["subagent"];
  if (spawn || header["thread_source"].text() == "subagent") {
    const auto parent = header["parent_thread_id"] ? header : spawn["thread_spawn"];
    // A review or a compaction runs as a subagent that names no parent.
    found.parent_id = parent["parent_thread_id"] ? parent["parent_thread_id"].text() : "unknown";
  }
  found.details = {{"codex_cwd", found.cwd},
                   {"codex_cli_version", std::string{header["cli_version"].text()}},
                   {"branch", std::string{header["git"]["branch"].text()}}};
}

/// A thread that was reverted began with its first rollout.
void trace_back(transcript& found) {
  const auto earlier = codex::earlier_parts(found.file);
  if (!earlier) {  // It must not replace the session that holds the lost turns.
    found.source_session_id = whole_file(agent::codex, found.file).source_session_id;
    found.reverted.reset();
    return;
  }
  document parser;
  if (!earlier->empty())
    found.started =
        codex::header_of(earlier->front().file, parser).value_or(node{})["timestamp"].time();
}

result<std::vector<transcript>> describe(const fs::path& file, const search& scope) {
  return describe_log(agent::codex, file, [&](node record, transcript& found) {
    const auto type = record["type"].text();
    const auto item = record["payload"] ? record["payload"] : record;
    const bool flat_header = type.empty() && record["id"].is_text() && record["timestamp"];
    if ((type == "session_meta" && item["id"].is_text()) || flat_header)
      read_header(item, found);
    else if (type == "turn_context")
      found.cwd = item["cwd"].text();
    else if (type == "message" && item["role"])
      for (const auto& block : item["content"].items())
        found.cwd += between(block["text"].text(), "<cwd>", "</cwd>");
    else if (type != "response_item" && !record["record_type"])
      return finding::nothing;
    if (type == "session_meta" && found.reverted)
      trace_back(found);
    found.template_folders = {config::client_of(agent::codex).locate("prompts", scope.where.env)};
    if (!found.started)
      found.started = record["timestamp"].time();
    return found.cwd.empty() ? finding::right_kind : finding::enough;
  });
}

/// A subagent has a rollout of its own, begun while its parent ran. Names sort by time.
paths relatives(const transcript& source) {
  auto found = codex::rollouts_around(source.file);
  std::erase_if(found, [&](const fs::path& file) {
    return source.parent_id.empty() && source.file.filename().native().starts_with("rollout-") &&
           file.filename() < source.file.filename();
  });
  return found;
}

/// A `!` line.
void read_shell_line(std::string_view text, std::string_view id, recorder& out) {
  constexpr std::string_view output_label = "\nOutput:\n";
  const auto report = text.substr(0, text.rfind("\n</result>"));
  const auto ending = report.substr(std::min(report.find("</command>"), report.size()));
  const auto output = ending.find(output_label);
  out.typed_command(id, trim(between(text, "<command>", "</command>")));
  out.result(id, {.output = std::string{output == std::string_view::npos
                                            ? ""
                                            : ending.substr(output + output_label.size())},
                  .exit_code = number_after(ending, "Exit code: ")});
}

void read_message(node message, recorder& out) {
  constexpr std::string_view request_label = "## My request for Codex:";
  const auto role = message["role"].text();
  const auto blocks = message["content"].items();
  const auto kinds =
      message["internal_chat_message_metadata_passthrough"]["content_item_kinds"].items();
  for (std::size_t n = 0; n < blocks.size(); ++n) {
    auto text = blocks[n]["text"].text();
    if (role == "assistant") {
      out.assistant(text);
    } else if (role == "user" && text.starts_with("<user_shell_command>")) {
      read_shell_line(text, format("typed-{}", hex_hash(text)), out);
    } else if (role == "user" && (n >= kinds.size() || kinds[n].text().starts_with("user."))) {
      if (const auto at = text.find(request_label); at != std::string_view::npos)
        text.remove_prefix(at + request_label.size());
      out.user(text);
      out.attachment(blocks[n]);
    }
  }
}

/// Some rollouts of the legacy history log no call of a script. What it spells out is all there is.
void read_spelled_commands(node item, recorder& out) {
  static const re2::LazyRE2 spelled{
      R"re(tools\.(?:exec|shell)_command\(\{\s*"?(?:cmd|command)"?:\s*)re"
      R"re((?:("(?:[^"\\]|\\.)*")|'([^'\\]*)'|`([^`\\$]*)`)\s*[,}])re"};
  re2::StringPiece rest{item["input"].text()};
  document parser;
  std::size_t count = 0;
  for (std::array<std::string, 3> quoted;
       RE2::FindAndConsume(&rest, *spelled, &quoted[0], &quoted[1], &quoted[2]);) {
    const std::string command{
        trim(format("{}{}{}", parser.parse(quoted[0]).text(), quoted[1], quoted[2]))};
    out.call({.content = command,
              .tool = "exec_command",
              .action = tool_action::shell,
              .command = command,
              .call_id = format("{}-{}", item["call_id"].text(), ++count)});
  }
}

void read_call(node item, recorder& out) {
  document parser;
  const auto id = item["call_id"].text();
  const auto given = item.first_of({"arguments", "input", "action"});
  const auto parsed = given.is_text() ? parser.parse(given.text()) : node{};
  const auto input = parsed.is_object() ? parsed : given;
  const auto tool = item["name"].text();
  if (codex::is_script(item) || (tool == "wait" && input["cell_id"]))
    out.script(id);
  else if (tool == "write_stdin")
    out.wait(id, input["session_id"].dump());
  else
    out.call(id, item["type"].text() == "local_shell_call" ? "local_shell" : tool, input);
}

/// Takes off the lines before `Output:`, which say how the command ended.
void read_preamble(outcome& ended) {
  constexpr std::string_view output_label = "\nOutput:";
  const auto wall_time = ended.output.find("Wall time: ");
  const auto end = ended.output.find(output_label, wall_time);
  const std::string_view text = ended.output;
  if (end == std::string::npos ||
      !(text.starts_with("Exit code: ") || text.starts_with("Chunk ID: ") ||
        text.starts_with("Command: ") || wall_time == 0))
    return;
  const auto status = text.substr(wall_time, end - wall_time);
  ended.exit_code = text.starts_with("Exit code: ")
                        ? number_after(text, "Exit code: ")
                        : number_after(status, "Process exited with code ");
  if (const auto process = number_after(status, "Process running with session ID "))
    ended.still_running = std::to_string(*process);
  ended.output.erase(0, end + output_label.size() + 1);
}

void read_output(node item, recorder& out) {
  const auto id = item["call_id"].text();
  const bool asked = out.tool_of(id) == "request_user_input";
  const auto given = item["output"];
  outcome ended{.output = out.text_of(given.is_object() ? given["content"] : given)};
  if (out.tool_of(id).empty() && ended.output.starts_with("Script "))
    return;  // The survey left its call out.
  document parser;
  const auto wrapped = ended.output.starts_with('{') ? parser.parse(ended.output) : node{};
  if (wrapped["metadata"] && wrapped["output"].is_text())
    ended = {std::string{wrapped["output"].text()}, wrapped["metadata"]["exit_code"].integer()};
  else
    read_preamble(ended);
  out.result(id, std::move(ended));
  if (asked)
    for (const auto& [question, reply] : wrapped["answers"].entries())
      out.user(out.text_of(reply["answers"]));
}

std::string patch_of(node changes) {
  std::string patch = "*** Begin Patch\n";
  for (const auto& [path, change] : changes.entries()) {
    const auto type = change["type"].text();
    patch += format("*** {} File: {}\n",
                    type == "add"      ? "Add"
                    : type == "delete" ? "Delete"
                                       : "Update",
                    path);
    if (const auto target = change["move_path"].text(); !target.empty())
      patch += format("*** Move to: {}\n", target);
    for (const auto line : lines_of(change["unified_diff"].text()))
      patch += format("{}\n", line);
    for (const auto line : lines_of(type == "add" ? change["content"].text() : ""))
      patch += format("+{}\n", line);
  }
  return patch + "*** End Patch";
}

/// Takes an item of the paginated history, or an event of the legacy one.
void read_call_in_script(node item, recorder& out) {
  const auto id = item.first_of({"id", "call_id"}).text();
  const auto type = item["type"].text();
  if (!id.starts_with("exec-"))
    return;
  const auto status = item["status"].text();
  outcome ended{.failed = status == "failed" || status == "declined"};
  if (type == "CommandExecution" || type == "exec_command_end") {
    out.call(id, "exec_command", item);
    ended.output = item["aggregated_output"].text();
    if (status != "declined")
      ended.exit_code = item["exit_code"].integer();
  } else if (type == "FileChange" || type == "patch_apply_end") {
    auto call = describe_patch("apply_patch", patch_of(item["changes"]));
    call.call_id = id;
    out.call(std::move(call));
    ended.output = format("{}{}", item["stdout"].text(), item["stderr"].text());
  } else if (type == "McpToolCall" || type == "mcp_tool_call_end") {
    const auto asked = item["invocation"] ? item["invocation"] : item;
    const auto answer = item["result"]["Ok"] ? item["result"]["Ok"] : item["result"];
    out.call(id, format("mcp__{}__{}", asked["server"].text(), asked["tool"].text()),
             asked["arguments"]);
    ended.output = out.text_of(answer.first_of({"content", "Err"}));
    ended.failed = ended.failed || answer["isError"].is_true() || answer["Err"];
  } else {
    return;
  }
  out.result(id, std::move(ended));
}

void read_record(node record, recorder& out) {
  out.at(record["timestamp"].time());
  const auto item = record["type"].text() == "response_item" ? record["payload"] : record;
  const auto type = item.first_of({"type", "record_type"}).text();
  if (type == "message") {
    if (!record["metadata"]["compaction_output"].is_true())
      read_message(item, out);
  } else if (type == "function_call" || type == "custom_tool_call" || type == "local_shell_call") {
    read_call(item, out);
    if (codex::is_script(item) && !record["ordinal"])
      read_spelled_commands(item, out);
  } else if (type == "function_call_output" || type == "custom_tool_call_output") {
    read_output(item, out);
  } else if (type == "web_search_call") {
    out.call("", "web_search", item["action"]);
  } else if (type == "event_msg") {
    if (const auto shown = record["payload"]; shown["type"].text() == "item_completed")
      read_call_in_script(shown["item"], out);
    else
      read_call_in_script(shown, out);
  } else if (!type.empty() || !record["id"]) {
    out.skip(type);
  }
}

std::string_view folder_of(node record) {
  const auto item = record["payload"] ? record["payload"] : record;
  if (record["type"].text() == "turn_context")
    return item["cwd"].text();
  // Older versions log a turn's context after its prompt, and tell the model of a move before.
  if (item["role"].text() == "user")
    for (const auto& block : item["content"].items())
      if (const auto text = block["text"].text(); text.starts_with("<environment_context>"))
        return between(text, "<cwd>", "</cwd>");
  return "";
}

}  // namespace

bool codex::is_script(node item) {
  return item["name"].text() == "exec" && item["input"].is_text();
}

paths codex::rollouts_around(const fs::path& file) {
  const auto folder = file.parent_path();
  const auto dated = folder.parent_path().parent_path().parent_path();
  if (dated.filename() != "sessions" && folder.filename() != "archived_sessions")
    return files_named(folder, "rollout-", "", storage::depth::one_level);
  const auto home = (dated.filename() == "sessions" ? dated : folder).parent_path();
  paths found;
  add_rollouts(home / "sessions", found);
  add_rollouts(home / "archived_sessions", found);
  return found;
}

const reader codex_reader{.source = "codex-rollout",
                          .id_key = "codex_session_id",
                          .path_key = "codex_rollout_path",
                          .files = files,
                          .describe = describe,
                          .relatives = relatives,
                          .read_record = read_record,
                          .folder_of = folder_of,
                          .survey = codex::survey};

}  // namespace gitmem::capture
