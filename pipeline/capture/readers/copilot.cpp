#include <re2/re2.h>

#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/tool_calls.hpp"

namespace gitmem::capture {
namespace {

paths files(const search& scope) {
  const auto root = scope.folder(agent::copilot);
  auto found = files_named(root, "", ".jsonl", storage::depth::one_level);
  for (const auto& session : storage::list_folders(root))
    found.push_back(root / session / "events.jsonl");
  return found;
}

/// Older versions name the folder only in `workspace.yaml`.
fs::path folder_beside(const fs::path& file) {
  const auto yaml = '\n' + config::read_small_file(file.parent_path() / "workspace.yaml") + '\n';
  return trim(between(yaml, "\ncwd:", "\n"), " \t\r\"'");
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  return describe_log(agent::copilot, file, [](node record, transcript& found) {
    const auto data = record["data"];
    if (!data.is_object() || !contains(record["type"].text(), "."))
      return finding::nothing;
    if (data["sessionId"].is_text())
      found.source_session_id = data["sessionId"].text();
    else if (found.source_session_id == "events")
      found.source_session_id = found.file.parent_path().filename();
    found.cwd = data["context"]["cwd"] ? data["context"]["cwd"].text() : folder_beside(found.file);
    found.started = (data["startTime"] ? data["startTime"] : record["timestamp"]).time();
    found.details = {{"copilot_cwd", found.cwd},
                     {"copilot_version", std::string{data["copilotVersion"].text()}},
                     {"copilot_model", std::string{data["selectedModel"].text()}},
                     {"branch", std::string{data["context"]["branch"].text()}}};
    return finding::enough;
  });
}

void cut_hook_context(std::string& output) {
  const auto at = output.find("Additional guidance from postToolUse");
  if (at != std::string::npos)
    output.resize(output.rfind('\n', at) + 1);
}

/// Takes off the last line of a shell's output, which says how the command ended.
void read_trailer(outcome& ended) {
  static const re2::LazyRE2 exited{
      R"(<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*)"};
  static const re2::LazyRE2 running{
      R"(<command with (?:shellId|id): (\S+) is still running.*>\s*)"};
  const auto start = std::min(ended.output.rfind('<'), ended.output.size());
  const auto trailer = std::string_view{ended.output}.substr(start);
  if (int code = 0; RE2::FullMatch(trailer, *exited, &code))
    ended.exit_code = code;
  else if (!RE2::FullMatch(trailer, *running, &ended.still_running))
    return;
  ended.output.resize(start);
}

void read_result(node data, recorder& out) {
  const auto id = data["toolCallId"].text();
  const auto tool = out.tool_of(id);
  const auto content = data["result"]["content"].text();
  outcome ended{.output = std::string{content.empty() ? data["error"]["message"].text() : content},
                .exit_code = data["shellExecution"]["exitCode"].integer(),
                .failed = data["success"] && !data["success"].is_true()};
  cut_hook_context(ended.output);
  if (tool.empty() || action_of(tool) == tool_action::shell)
    read_trailer(ended);
  std::string answer;
  for (const std::string_view label : {"User responded: ", "User selected: "})
    if (tool == "ask_user" && ended.output.starts_with(label))
      answer = ended.output.substr(label.size());
  out.result(id, std::move(ended));
  out.user(answer);
}

void read_record(node record, recorder& out) {
  const auto type = record["type"].text();
  const auto data = record["data"];
  out.at(record["timestamp"].time());
  const bool by_subagent = record["agentId"] || data["parentToolCallId"];
  out.in_sidechain(by_subagent);
  if (type == "user.message") {
    if (const auto source = data["source"].text();
        by_subagent || source.empty() || source == "user")
      out.user(data["content"].text());
  } else if (type == "assistant.message") {
    out.assistant(data["content"].text());
  } else if (type == "tool.execution_start" || type == "tool.user_requested") {
    const auto shell = data["arguments"]["shellId"];
    if (data["toolName"].text() == "read_bash")
      out.wait(data["toolCallId"].text(), shell.is_text() ? shell.text() : shell.dump());
    else if (out.tool_of(data["toolCallId"].text()).empty())
      out.call(data["toolCallId"].text(), data["toolName"].text(), data["arguments"]);
  } else if (type == "tool.execution_complete") {
    read_result(data, out);
  } else {
    out.skip(type);
  }
}

std::string_view folder_of(node record) {
  const auto data = record["data"];
  return (record["type"].text() == "session.context_changed" ? data : data["context"])["cwd"]
      .text();
}

}  // namespace

const reader copilot_reader{.source = "copilot-cli",
                            .id_key = "copilot_session_id",
                            .path_key = "copilot_events_path",
                            .legacy_id_length = 12,
                            .files = files,
                            .describe = describe,
                            .read_record = read_record,
                            .folder_of = folder_of,
                            .rewinds_in_place = true};

}  // namespace gitmem::capture
