#include "pipeline/capture/readers/claude_code.hpp"

#include <re2/re2.h>

#include "pipeline/capture/tool_calls.hpp"

namespace gitmem::capture {
namespace {

constexpr std::string_view subagent_prefix = "agent-";

paths files(const search& scope) {
  return files_named(scope.folder(agent::claude_code), "", ".jsonl");
}

/// Editors and the desktop app use the SDK too, under names of their own. Other apps in which a
/// person types say so, or give themselves away by their orders before the prompt.
bool is_headless(node first) {
  const auto entry = first["entrypoint"].text();
  if (entry == "sdk-cli" || entry == "mcp" || entry.ends_with("-action"))
    return true;
  return entry.starts_with("sdk-") && first["origin"]["kind"].text() != "human" &&
         !contains(first["message"].dump(), "<system_instruction>");
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  static const re2::LazyRE2 uuid{"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"};
  return describe_log(agent::claude_code, file, [](node record, transcript& found) {
    const auto type = record["type"].text();
    if ((type != "user" && type != "assistant") || !record["message"])
      return record.first_of({"sessionId", "leafUuid", "snapshot"}) && !type.empty()
                 ? finding::right_kind
                 : finding::nothing;
    // A continued session may open with records of the one before, so the file's name comes first.
    const auto session = record["sessionId"].text();
    if (found.source_session_id.starts_with(subagent_prefix)) {
      found.parent_id = session;
      found.source_session_id += format("-{}", session);
    } else if (!session.empty() && !RE2::FullMatch(found.source_session_id, *uuid)) {
      found.source_session_id = session;
    }
    found.cwd = record["cwd"].text();
    found.started = record["timestamp"].time();
    found.lineage = record["uuid"].text();
    found.headless = is_headless(record);
    found.details = {{"claude_code_cwd", found.cwd},
                     {"claude_code_version", std::string{record["version"].text()}},
                     {"claude_code_slug", std::string{record["slug"].text()}},
                     {"branch", std::string{record["gitBranch"].text()}}};
    return finding::enough;
  });
}

/// Subagents write below a folder named after the session (2.1), or beside its file (2.0).
paths relatives(const transcript& source) {
  const auto session = source.parent_id.empty() ? source.source_session_id : source.parent_id;
  auto folder = source.file.parent_path();
  if (const auto below = folder.native().rfind(format("/{}/subagents", session));
      below != std::string::npos)
    folder = folder.native().substr(0, below);
  auto found = files_named(folder / session / "subagents", subagent_prefix, ".jsonl");
  for (auto& file : files_named(folder, subagent_prefix, ".jsonl", storage::depth::one_level))
    found.push_back(std::move(file));
  found.push_back(folder / (session + ".jsonl"));
  return found;
}

/// The question is the agent's wording, so only the answers count as a person's.
void read_answers(std::string_view output, node details, recorder& out) {
  static const re2::LazyRE2 quoted_answer{R"re((?s)"="(.*?)"(?:, "|\. You can now|\.?$))re"};
  const auto answers = details["answers"].entries();
  for (const auto& [question, answer] : answers)
    out.user(out.text_of(answer));
  re2::StringPiece rest{output};
  for (std::string answer; answers.empty() && RE2::FindAndConsume(&rest, *quoted_answer, &answer);)
    out.user(answer);
}

/// Any command can print "the user said:", so the words before it must be the agent's own.
bool is_refusal(std::string_view output) {
  return output.starts_with("The user doesn't want to") ||
         output.starts_with("Permission for this");
}

void read_result(node block, node details, recorder& out) {
  constexpr std::string_view exit_label = "Exit code ";
  constexpr std::string_view feedback_label = "the user said:";
  const auto id = block["tool_use_id"].text();
  const auto tool = out.tool_of(id);
  outcome ended{.output = out.text_of(block["content"]), .failed = block["is_error"].is_true()};
  const bool has_answers =
      !ended.failed && (tool == "AskUserQuestion" ||
                        (tool.empty() && ended.output.starts_with("User has answered")));
  std::string words = has_answers ? ended.output : "";
  if (ended.failed && ended.output.starts_with(exit_label)) {
    ended.exit_code = number_after(ended.output, exit_label);
    ended.output.erase(0, std::min(ended.output.find('\n'), ended.output.size() - 1) + 1);
  } else if (const auto at = ended.output.find(feedback_label);
             ended.failed && at != std::string::npos && is_refusal(ended.output)) {
    words = ended.output.substr(at + feedback_label.size());
    ended.output.resize(at + feedback_label.size());
  } else if (action_of(tool) == tool_action::shell && !ended.failed &&
             !details["interrupted"].is_true() &&
             !details.first_of({"backgroundTaskId", "returnCodeInterpretation"})) {
    ended.exit_code = 0;
  }
  out.result(id, std::move(ended));
  has_answers ? read_answers(words, details, out) : out.user(words);
}

/// Of a command that expands to a prompt, the arguments are the request. Those of the agent's own
/// commands, which put their name first, are settings unless they are a sentence.
void read_slash_command(std::string_view text, recorder& out) {
  const auto arguments = trim(between(text, "<command-args>", "</command-args>"));
  if (text.starts_with("<command-message>"))
    out.user(arguments.empty() ? between(text, "<command-name>", "</command-name>") : arguments);
  else if (split(arguments).size() > 2)
    out.user(arguments);
}

/// A `!` line and its output are two records, and no exit code is logged.
void read_shell_line(std::string_view text, node record, recorder& out) {
  const bool has_input = text.starts_with("<bash-input>");
  const auto id = format("typed-{}", record[has_input ? "uuid" : "parentUuid"].text());
  if (has_input)
    out.typed_command(id, trim(between(text, "<bash-input>", "</bash-input>")));
  if (out.tool_of(id).empty() || (has_input && !contains(text, "</bash-stdout>")))
    return;
  const auto output = format("{}\n{}", between(text, "<bash-stdout>", "</bash-stdout>"),
                             between(text, "<bash-stderr>", "</bash-stderr>"));
  out.result(id, {.output = std::string{trim(output)}});
}

void read_typed(std::string_view text, node record, recorder& out) {
  text = trim(text);
  if (text.starts_with("<command-"))
    read_slash_command(text, out);
  else if (text.starts_with("<bash-"))
    read_shell_line(text, record, out);
  else
    out.user(text);
}

void read_prompt(node content, node record, recorder& out) {
  const bool typed = claude_code::is_typed(record);
  if (const auto plan = record["planContent"]; plan.is_text())
    out.plan(plan.text());
  if (typed)
    read_typed(content.text(), record, out);
  for (const auto& block : content.items()) {
    if (const auto type = block["type"].text(); type == "tool_result")
      read_result(block, record["toolUseResult"], out);
    else if (type != "text")
      out.attachment(block);
    else if (typed)
      read_typed(block["text"].text(), record, out);
  }
}

void read_reply(node content, recorder& out) {
  out.assistant(content.text());
  for (const auto& block : content.items()) {
    if (const auto type = block["type"].text(); type == "text")
      out.assistant(block["text"].text());
    else if (type == "tool_use")
      out.call(block["id"].text(), block["name"].text(), block["input"]);
  }
}

void read_record(node record, recorder& out) {
  const auto type = record["type"].text();
  const auto message = record["message"];
  out.at(record["timestamp"].time());
  out.in_sidechain(record["isSidechain"].is_true());
  if (type == "user") {
    read_prompt(message["content"], record, out);
  } else if (type == "assistant") {
    if (message["model"].text() != "<synthetic>")
      read_reply(message["content"], out);
  } else if (type == "attachment") {
    const auto queued = record["attachment"];
    if (const auto mode = queued["commandMode"].text();
        queued["type"].text() == "queued_command" && (mode.empty() || mode == "prompt"))
      read_prompt(queued["prompt"], queued, out);
  } else if (type == "queue-operation") {
    read_prompt(record["content"], record, out);
  } else {
    out.skip(type);
  }
}

std::string_view folder_of(node record) {
  return record["cwd"].text();
}

}  // namespace

bool claude_code::is_typed(node record) {
  const auto origin = record["origin"]["kind"].text();
  return !record["isMeta"].is_true() && !record["isCompactSummary"].is_true() &&
         !record.first_of({"planContent", "sourceToolUseID"}) &&
         record["promptSource"].text() != "system" && (origin.empty() || origin == "human");
}

const reader claude_code_reader{.source = "claude-code-session",
                                .id_key = "claude_code_session_id",
                                .path_key = "claude_code_session_path",
                                .legacy_id_length = 8,
                                .files = files,
                                .describe = describe,
                                .relatives = relatives,
                                .read_record = read_record,
                                .folder_of = folder_of,
                                .survey = claude_code::survey};

}  // namespace gitmem::capture
