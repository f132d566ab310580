#include "pipeline/capture/reader.hpp"

namespace gitmem::capture {
namespace {

paths files(const search& scope) {
  return files_named(scope.folder(agent::amp), "T-", ".json");
}

result<node> read_thread(const fs::path& file, document& parser) {
  GITMEM_TRY(const auto thread, read_document(file, parser));
  if (!thread["id"].is_text() || !thread["messages"])
    return not_a_transcript(agent::amp, file);
  return thread;
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  document parser;
  GITMEM_TRY(const auto thread, read_thread(file, parser));
  const auto start = thread["env"]["initial"];
  auto found = whole_file(agent::amp, file);
  found.source_session_id = thread["id"].text();
  found.started = thread["created"].time();
  if (const auto trees = start["trees"].items(); !trees.empty())
    found.cwd = path_of_url(trees.front()["uri"].text());
  found.details = {{"amp_agent_mode", std::string{thread["agentMode"].text()}},
                   {"amp_client", std::string{start["platform"]["client"].text()}},
                   {"amp_client_version", std::string{start["platform"]["clientVersion"].text()}}};
  return std::vector{std::move(found)};
}

void read_result(node block, recorder& out) {
  const auto run = block["run"];
  const auto status = run["status"].text();
  const bool failed = status == "error" || status == "cancelled" || status == "rejected-by-user";
  if (status != "done" && !failed)
    return;
  const auto value = run.first_of({"result", "error", "reason"});
  const auto text =
      value.is_text() ? value : value.first_of({"output", "content", "diff", "message"});
  out.result(block["toolUseID"].text(), {.output = text ? out.text_of(text) : value.dump(),
                                         .exit_code = value["exitCode"].integer(),
                                         .failed = failed});
}

void read_message(node message, recorder& out) {
  const auto role = message["role"].text();
  if (role != "user" && role != "assistant")
    return out.skip(role);
  out.at(message["meta"]["sentAt"].time());
  out.at(message["usage"]["timestamp"].time());
  out.in_sidechain(message["parentToolUseId"].is_text());
  for (const auto& block : message["content"].items()) {
    if (const auto type = block["type"].text(); type == "tool_use")
      out.call(block["id"].text(), block["name"].text(), block["input"]);
    else if (type == "tool_result")
      read_result(block, out);
    else if (type != "text")
      out.attachment(block);
    else if (role == "assistant")
      out.assistant(block["text"].text());
    else if (!block["hidden"].is_true())
      out.user(block["text"].text());
  }
}

result<void> read_whole(const transcript& source, recorder& out) {
  document parser;
  GITMEM_TRY(const auto thread, read_thread(source.file, parser));
  for (const auto& message : thread["messages"].items())
    read_message(message, out);
  return {};
}

}  // namespace

const reader amp_reader{.source = "amp-thread",
                        .id_key = "amp_thread_id",
                        .path_key = "amp_thread_path",
                        .legacy_id_length = 8,
                        .files = files,
                        .describe = describe,
                        .read_whole = read_whole};

}  // namespace gitmem::capture
