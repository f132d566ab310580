#include "pipeline/capture/readers/cline.hpp"

#include <re2/re2.h>

#include "pipeline/capture/tool_calls.hpp"

// A session is a folder with `ID.json`, `ID.messages.json`, and a file of messages for each
// subagent.
namespace gitmem::capture {
namespace {

constexpr std::string_view messages_ending = ".messages.json";

paths files(const search& scope) {
  auto found = files_named(scope.folder(agent::cline), "", messages_ending);
  append_all(found, cline::task_files(scope));
  return found;
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  if (file.filename() == cline::task_file)
    return cline::describe_task(file);
  if (!file.native().ends_with(messages_ending))
    return not_a_transcript(agent::cline, file);
  auto found = whole_file(agent::cline, file);
  found.source_session_id = file.stem().stem();
  const std::string session = file.parent_path().filename();
  document parser;
  const auto manifest =
      read_document(file.parent_path() / (session + ".json"), parser).value_or(node{});
  if (manifest && found.source_session_id != session) {
    found.parent_id = session;
    found.source_session_id += '-' + session;
  }
  found.cwd = manifest.first_of({"cwd", "workspace_root"}).text();
  found.started = manifest["started_at"].time();
  found.headless = manifest["interactive"] && !manifest["interactive"].is_true();
  found.details = {{"cline_source", std::string{manifest["source"].text()}},
                   {"branch", std::string{manifest["metadata"]["git"]["branch"].text()}}};
  return std::vector{std::move(found)};
}

paths relatives(const transcript& source) {
  return files_named(source.file.parent_path(), "", messages_ending, storage::depth::one_level);
}

void read_prompt(std::string_view text, recorder& out) {
  static const re2::LazyRE2 typed{R"((?s)<user_input\b[^>]*>(.*)</user_input>)"};
  static const re2::LazyRE2 command{R"re(<user_command slash="([^"]*)")re"};
  if (std::string words; RE2::PartialMatch(text, *command, &words))
    out.user('/' + words);
  else
    out.user(RE2::PartialMatch(text, *typed, &words) ? words : text);
}

/// One call takes several commands or files, in many spellings, and answers each by itself.
std::vector<node> batch_of(node input) {
  const auto listed = input.first_of({"commands", "files", "file_paths", "paths"});
  const auto batch = listed ? listed : input;
  return batch.is_text() || batch.is_object() ? std::vector{batch} : batch.items();
}

std::string id_in_batch(std::string_view call, std::size_t number) {
  return format("{}-{}", call, number);
}

void read_call(node block, recorder& out) {
  const auto id = block["id"].text();
  const auto tool = block["name"].text();
  if (tool != "run_commands" && tool != "read_files") {
    out.call(id, tool, block["input"]);
    return out.assistant(tool == "submit_and_exit" ? block["input"]["summary"].text() : "");
  }
  for (std::size_t number = 0; const auto& each : batch_of(block["input"])) {
    auto call = describe_call(tool, each);
    call.call_id = id_in_batch(id, number++);
    if (call.action == tool_action::read && each.is_text())
      call.paths = {call.content};
    if (call.action == tool_action::shell) {
      call.command = each.is_text() ? call.content : call.command;
      for (const auto& argument : each["args"].items())
        call.command.append(" ").append(argument.text());
      call.content = call.command;
    }
    out.call(std::move(call));
  }
}

outcome outcome_of(node answer, bool is_command, recorder& out) {
  static const re2::LazyRE2 heading{R"(^\[Command exited with code (\d+)\]\s*(?:\[stderr\]\n)?)"};
  outcome ended{.output = out.text_of(answer["result"]), .failed = !answer["success"].is_true()};
  if (is_command)
    ended.exit_code = ended.failed ? take_exit_code(ended.output, *heading) : 0;
  if (ended.output.empty())
    ended.output = answer["error"].text();
  return ended;
}

void read_result(node block, recorder& out) {
  const auto id = block["tool_use_id"].text();
  const auto content = block["content"];
  const auto tool = out.tool_of(id_in_batch(id, 0));
  const auto answers = content.items();
  if (tool.empty() || answers.empty()) {
    const auto text = out.text_of(content);
    return out.result(tool.empty() ? std::string{id} : id_in_batch(id, 0),
                      {.output = trim(text).empty() ? content.dump() : text,
                       .failed = block["is_error"].is_true()});
  }
  // An answer without a call of its own would escape the check for files of credentials.
  for (std::size_t n = 0; n < answers.size() && !out.tool_of(id_in_batch(id, n)).empty(); ++n)
    out.result(id_in_batch(id, n), outcome_of(answers[n], tool == "run_commands", out));
}

/// Reminders, summaries and what hooks said have the role `user` too.
bool is_typed(node message) {
  const auto about = message["metadata"];
  return about["userRunSpan"].integer() != 0 && about["displayRole"].text() != "system" &&
         !about["kind"];
}

void read_message(node message, recorder& out) {
  out.at(message["ts"].time());
  const auto say = [&](std::string_view text) {
    if (message["role"].text() != "user")
      out.assistant(text);
    else if (is_typed(message))
      read_prompt(text, out);
  };
  say(message["content"].text());
  for (const auto& block : message["content"].items())
    if (const auto type = block["type"].text(); type == "text")
      say(block["text"].text());
    else if (type == "tool_use")
      read_call(block, out);
    else if (type == "tool_result")
      read_result(block, out);
    else
      out.attachment(block);
}

result<void> read_whole(const transcript& source, recorder& out) {
  if (source.file.filename() == cline::task_file)
    return cline::read_task(source, out);
  document parser;
  GITMEM_TRY(const auto session, read_document(source.file, parser));
  if (!session["messages"])
    return not_a_transcript(agent::cline, source.file);
  for (const auto& message : session["messages"].items())
    read_message(message, out);
  return {};
}

}  // namespace

const reader cline_reader{.source = "cline-session",
                          .id_key = "cline_session_id",
                          .path_key = "cline_session_path",
                          .files = files,
                          .describe = describe,
                          .relatives = relatives,
                          .read_whole = read_whole};

}  // namespace gitmem::capture
