#include "pipeline/capture/reader.hpp"

// A rollout logs everything twice, for the model and for the screen. Only the model's side is
// read, since every generation has it.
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

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  return describe_log(agent::codex, file, [](node record, transcript& found) {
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
    if (!found.started)
      found.started = record["timestamp"].time();
    return found.cwd.empty() ? finding::right_kind : finding::enough;
  });
}

/// A subagent has a rollout of its own, begun while its parent ran. Names sort by time.
paths relatives(const transcript& source) {
  auto root = source.file.parent_path();
  if (const auto dated = root.parent_path().parent_path().parent_path();
      dated.filename() == "sessions")
    root = dated;
  else if (root.filename() != "archived_sessions")
    return files_named(root, "rollout-", "", storage::depth::one_level);
  paths found;
  add_rollouts(root, found);
  std::erase_if(found, [&](const fs::path& file) {
    return source.parent_id.empty() && file.filename() < source.file.filename();
  });
  return found;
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
    } else if (role == "user" && (n >= kinds.size() || kinds[n].text().starts_with("user."))) {
      if (const auto at = text.find(request_label); at != std::string_view::npos)
        text.remove_prefix(at + request_label.size());
      out.user(text);
      out.attachment(blocks[n]);
    }
  }
}

void read_call(node item, recorder& out) {
  document parser;
  const auto id = item["call_id"].text();
  const auto given = item.first_of({"arguments", "input", "action"});
  const auto parsed = given.is_text() ? parser.parse(given.text()) : node{};
  const auto input = parsed.is_object() ? parsed : given;
  const auto tool = item["name"].text();
  if (tool == "write_stdin")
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

void read_record(node record, recorder& out) {
  out.at(record["timestamp"].time());
  const auto item = record["type"].text() == "response_item" ? record["payload"] : record;
  const auto type = item.first_of({"type", "record_type"}).text();
  if (type == "message") {
    if (!record["metadata"]["compaction_output"].is_true())
      read_message(item, out);
  } else if (type == "function_call" || type == "custom_tool_call" || type == "local_shell_call") {
    read_call(item, out);
  } else if (type == "function_call_output" || type == "custom_tool_call_output") {
    read_output(item, out);
  } else if (type == "web_search_call") {
    out.call("", "web_search", item["action"]);
  } else if (!type.empty() || !record["id"]) {
    out.skip(type);
  }
}

std::string_view folder_of(node record) {
  return record["type"].text() == "turn_context" ? record["payload"]["cwd"].text() : "";
}

}  // namespace

const reader codex_reader{.source = "codex-rollout",
                          .id_key = "codex_session_id",
                          .path_key = "codex_rollout_path",
                          .files = files,
                          .describe = describe,
                          .relatives = relatives,
                          .read_record = read_record,
                          .folder_of = folder_of};

}  // namespace gitmem::capture
