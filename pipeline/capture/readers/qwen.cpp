#include <re2/re2.h>

#include "pipeline/capture/log_tree.hpp"
#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/tool_calls.hpp"

// Qwen Code puts Gemini's messages into records like Claude Code's.
namespace gitmem::capture {
namespace {

paths files(const search& scope) {
  return files_named(scope.folder(agent::qwen), "", ".jsonl");
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  return describe_log(agent::qwen, file, [](node record, transcript& found) {
    const auto session = record["sessionId"].text();
    if (session.empty() || !record["uuid"].is_text())
      return finding::nothing;
    if (!record["message"]["parts"])
      return record["systemPayload"] ? finding::right_kind : finding::nothing;
    if (record["isSidechain"].is_true()) {
      found.parent_id = session;
      found.source_session_id += format("-{}", session);
    } else {
      found.source_session_id = session;
    }
    found.cwd = record["cwd"].text();
    found.started = record["timestamp"].time();
    found.lineage = record["uuid"].text();
    found.details = {{"qwen_version", std::string{record["version"].text()}},
                     {"branch", std::string{record["gitBranch"].text()}}};
    return finding::enough;
  });
}

/// A project's folder has `chats/SESSION.jsonl` and `subagents/SESSION/agent-ID.jsonl`.
paths relatives(const transcript& source) {
  const bool is_subagent = !source.parent_id.empty();
  const auto& session = is_subagent ? source.parent_id : source.source_session_id;
  const auto project =
      (source.file.parent_path() / (is_subagent ? "../.." : "..")).lexically_normal();
  auto found = files_named(project / "subagents" / session, "agent-", ".jsonl");
  found.push_back(project / "chats" / (session + ".jsonl"));
  return found;
}

/// Notifications, scheduled prompts and goals have the role `user` too.
bool is_typed(node record) {
  return contains(names("", "mid_turn_user_message"), record["subtype"].text()) &&
         contains(names("", "real_user"), record["provenance"].text());
}

void read_prompt(node record, recorder& out) {
  // The parts also hold the files named with `@`, a command's body and what hooks said.
  const auto shown = record["systemPayload"]["displayText"];
  bool has_words = shown.is_text();
  out.user(shown.text());
  for (const auto& part : record["message"]["parts"].items())
    if (!part["text"].is_text())
      out.attachment(part);
    else if (!std::exchange(has_words, true))
      out.user(part["text"].text());
}

/// A command's report has a line for each of its particulars, around the output.
void unwrap_shell_report(outcome& ended) {
  static const re2::LazyRE2 report{
      R"((?s)Command: .*?\nDirectory: [^\n]*\nOutput: (.*)\nError: .*?\nExit Code: (\S+)\n.*)"};
  std::string output;
  std::string code;
  if (!RE2::FullMatch(ended.output, *report, &output, &code))
    return;
  ended.output = output == "(empty)" ? "" : std::move(output);
  ended.exit_code = number_after(code, "");
}

void read_result(node given, node record, recorder& out) {
  const auto response = given["response"];
  const auto id = (given["id"] ? given["id"] : record["toolCallResult"]["callId"]).text();
  outcome ended{.output = out.text_of(response.first_of({"output", "error", "content"})),
                .failed = static_cast<bool>(response["error"])};
  if (action_of(given["name"].text()) == tool_action::shell)
    unwrap_shell_report(ended);
  out.result(id, std::move(ended));
}

void read_record(node record, recorder& out) {
  const auto type = record["type"].text();
  out.at(record["timestamp"].time());
  if (type == "user") {
    if (is_typed(record) || record["isSidechain"].is_true())
      read_prompt(record, out);
    return;
  }
  if (type != "assistant" && type != "tool_result")
    return out.skip(type);
  for (const auto& part : record["message"]["parts"].items())
    if (const auto call = part["functionCall"])
      out.call(call["id"].text(), call["name"].text(), call["args"]);
    else if (const auto response = part["functionResponse"])
      read_result(response, record, out);
    else if (type == "assistant" && !part["thought"].is_true())
      out.assistant(part["text"].text());
}

std::string_view folder_of(node record) {
  return record["cwd"].text();
}

/// Records of its own bookkeeping may hang anywhere in the tree, so only a rewind's place counts.
result<log_survey> survey(const transcript& source, const cursor& last) {
  return survey_tree(source, last, [](node record) {
    return record["subtype"].text() == "rewind"
               ? tree_link{record["uuid"].text(), record["parentUuid"].text()}
               : tree_link{record["uuid"].text()};
  });
}

}  // namespace

const reader qwen_reader{.source = "qwen-code",
                         .id_key = "qwen_session_id",
                         .path_key = "qwen_session_path",
                         .files = files,
                         .describe = describe,
                         .relatives = relatives,
                         .read_record = read_record,
                         .folder_of = folder_of,
                         .survey = survey};

}  // namespace gitmem::capture
