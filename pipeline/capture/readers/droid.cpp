#include <algorithm>

#include <re2/re2.h>

#include "config/json.hpp"
#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/tool_calls.hpp"

namespace gitmem::capture {
namespace {

paths files(const search& scope) {
  return files_named(scope.folder(agent::droid), "", ".jsonl");
}

bool is_headless(fs::path log) {
  const auto settings =
      json::parse_or_null(config::read_small_file(log.replace_extension(".settings.json")));
  return std::ranges::any_of(settings["tags"].items(),
                             [](const json& tag) { return tag["name"].text() == "exec"; });
}

/// What only the model sees is context, and what only the person sees is a notice.
bool is_conversation(node message) {
  return message && !contains(names("llm_only", "user_only"), message["visibility"].text());
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  bool has_header = false;
  return describe_log(agent::droid, file, [&](node record, transcript& found) {
    if (record["type"].text() == "session_start" && record["id"].is_text()) {
      has_header = true;
      found.source_session_id = record["id"].text();
      found.parent_id = record["callingSessionId"].text();
      found.cwd = record["cwd"].text();
      found.headless = is_headless(file);
      return finding::right_kind;
    }
    if (!has_header || !is_conversation(record["message"]))
      return finding::nothing;
    found.started = record["timestamp"].time();
    found.lineage = record["id"].text();
    return finding::enough;
  });
}

/// A subagent's log lies beside its parent's, and only its header says whose it is.
paths relatives(const transcript& source) {
  return files_named(source.file.parent_path(), "", ".jsonl", storage::depth::one_level);
}

void read_result(node block, recorder& out) {
  static const re2::LazyRE2 heading{R"(^Error: Command failed \(exit code: (\d+)\)\n)"};
  static const re2::LazyRE2 trailer{R"(\s*\[Process exited with code (\d+)\]\s*$)"};
  const auto id = block["tool_use_id"].text();
  outcome ended{.output = out.text_of(block["content"]), .failed = block["is_error"].is_true()};
  if (action_of(out.tool_of(id)) == tool_action::shell)
    for (const auto* line : {&*heading, &*trailer})
      if (const auto code = take_exit_code(ended.output, *line))
        ended.exit_code = code;
  out.result(id, std::move(ended));
}

void read_record(node record, recorder& out) {
  if (const auto type = record["type"].text(); type != "message")
    return out.skip(type);
  const auto message = record["message"];
  if (!is_conversation(message))
    return;
  out.at(record["timestamp"].time());
  const auto say = [&](std::string_view text) {
    message["role"].text() == "user" ? out.user(text) : out.assistant(text);
  };
  say(message["content"].text());
  for (const auto& block : message["content"].items())
    if (const auto type = block["type"].text(); type == "text")
      say(block["text"].text());
    else if (type == "tool_use")
      out.call(block["id"].text(), block["name"].text(), block["input"]);
    else if (type == "tool_result")
      read_result(block, out);
    else
      out.attachment(block);
}

}  // namespace

const reader droid_reader{.source = "factory-droid",
                          .id_key = "droid_session_id",
                          .path_key = "droid_session_path",
                          .files = files,
                          .describe = describe,
                          .relatives = relatives,
                          .read_record = read_record};

}  // namespace gitmem::capture
