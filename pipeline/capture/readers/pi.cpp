#include <re2/re2.h>

#include "config/clients.hpp"
#include "pipeline/capture/log_tree.hpp"
#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/tool_calls.hpp"

namespace gitmem::capture {
namespace {

paths files(const search& scope) {
  return files_named(scope.folder(agent::pi), "", ".jsonl");
}

/// pi logs a prompt template's body as the prompt.
paths template_folders(const fs::path& cwd, const search& scope) {
  return {config::client_of(agent::pi).locate("prompts", scope.where.env), cwd / ".pi/prompts"};
}

result<std::vector<transcript>> describe(const fs::path& file, const search& scope) {
  return describe_log(agent::pi, file, [&](node record, transcript& found) {
    if (record["type"].text() == "session" && record["id"].is_text() && record["cwd"].is_text()) {
      found.source_session_id = record["id"].text();
      found.cwd = record["cwd"].text();
      found.started = record["timestamp"].time();
      found.template_folders = template_folders(found.cwd, scope);
      return finding::right_kind;
    }
    // pi does not record how it was started, so gitmem's extension does.
    if (record["customType"].text() == "gitmem" && record["data"]["headless"].is_true())
      found.headless = true;
    if (!found.started || record["message"]["role"].text() != "user")
      return finding::nothing;
    found.lineage = format("pi {} {}", record["id"].text(), record["timestamp"].text());
    return finding::enough;
  });
}

/// `/skill:NAME` is logged as the skill's body, followed by what was typed after it.
std::string_view without_skill(std::string_view prompt) {
  constexpr std::string_view closing = "\n</skill>";
  const auto end = prompt.starts_with("<skill name=") ? prompt.rfind(closing) : prompt.npos;
  return end == prompt.npos ? prompt : prompt.substr(end + closing.size());
}

void read_result(node message, recorder& out) {
  static const re2::LazyRE2 trailer{R"(\s*Command exited with code (\d+)\s*$)"};
  const auto id = message["toolCallId"].text();
  outcome ended{.output = out.text_of(message["content"]), .failed = message["isError"].is_true()};
  if (action_of(message["toolName"].text()) == tool_action::shell)
    ended.exit_code = ended.failed ? take_exit_code(ended.output, *trailer) : 0;
  out.result(id, std::move(ended));
}

void read_blocks(node message, recorder& out) {
  const bool is_prompt = message["role"].text() == "user";
  const auto say = [&](std::string_view text) {
    is_prompt ? out.user(without_skill(text)) : out.assistant(text);
  };
  say(message["content"].text());
  for (const auto& block : message["content"].items())
    if (const auto type = block["type"].text(); type == "text")
      say(block["text"].text());
    else if (type == "toolCall")
      out.call(block["id"].text(), block["name"].text(), block["arguments"]);
    else
      out.attachment(block);
}

void read_record(node record, recorder& out) {
  if (const auto type = record["type"].text(); type != "message")
    return out.skip(type);
  out.at(record["timestamp"].time());
  const auto message = record["message"];
  if (const auto role = message["role"].text(); role == "user" || role == "assistant") {
    read_blocks(message, out);
  } else if (role == "toolResult") {
    read_result(message, out);
  } else if (role == "bashExecution") {
    const auto id = record["id"].text();
    out.typed_command(id, message["command"].text());
    out.result(id, {.output = std::string{message["output"].text()},
                    .exit_code = message["exitCode"].integer(),
                    .failed = message["cancelled"].is_true()});
  } else {
    out.skip(role);
  }
}

result<log_survey> survey(const transcript& source, const cursor& last) {
  return survey_tree(source, last, [](node record) {
    return record["type"].text() == "session"
               ? tree_link{}
               : tree_link{record["id"].text(), record["parentId"].text()};
  });
}

}  // namespace

const reader pi_reader{.source = "pi-session",
                       .id_key = "pi_session_id",
                       .path_key = "pi_session_path",
                       .files = files,
                       .describe = describe,
                       .read_record = read_record,
                       .survey = survey};

}  // namespace gitmem::capture
