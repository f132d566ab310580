#include "pipeline/capture/readers/cline.hpp"

// A task is read from what the person was shown, since what the model was sent has the tool calls
// in its prose, and their results under the role `user`.
namespace gitmem::capture::cline {
namespace {

/// Only the first request to the model names it.
fs::path folder_of_task(const fs::path& file) {
  constexpr std::size_t first_request = std::size_t{512} << 10;
  const auto start =
      storage::read_start(file.parent_path() / "api_conversation_history.json", first_request);
  return between(start.value_or(""), "# Current Working Directory (", ") Files");
}

class task_reading {
 public:
  explicit task_reading(recorder& out) : out_{out} {}

  void take(node message) {
    const auto kind = message.first_of({"say", "ask"}).text();
    const auto text = message["text"].text();
    if (kind == "command_output") {
      output_.append(text).push_back('\n');
      return;
    }
    finish_command();
    out_.at(message["ts"].time());
    const bool is_first = !std::exchange(has_begun_, true);
    if (kind == "user_feedback" || kind == "task" || (is_first && kind == "text"))
      out_.user(text);
    else if (kind == "text" || kind == "completion_result")
      out_.assistant(text);
    else if (kind == "plan_mode_respond" || kind == "followup")
      out_.assistant(inner_.parse(text).first_of({"response", "question"}).text());
    else if (kind == "command")
      start_command(message["ts"].dump(), text);
    else if (kind == "tool")
      read_tool(inner_.parse(text));
  }

  void finish_command() {
    if (!command_id_.empty())
      out_.result(std::exchange(command_id_, ""), {.output = output_});
    output_.clear();
  }

 private:
  void start_command(std::string id, std::string_view line) {
    constexpr std::string_view needs_approval = "REQ_APP";
    if (line.ends_with(needs_approval))
      line.remove_suffix(needs_approval.size());
    command_id_ = std::move(id);
    out_.call({.content = std::string{line},
               .tool = "execute_command",
               .action = tool_action::shell,
               .command = std::string{line},
               .call_id = command_id_});
  }

  void read_tool(node use) {
    const auto tool = use["tool"].text();
    const std::string path{use["path"].text()};
    const bool edits = contains({"editedExistingFile", "newFileCreated", "fileDeleted"}, tool);
    if (edits || tool == "readFile")
      out_.call({.content = edits ? std::string{use.first_of({"diff", "content"}).text()} : path,
                 .tool = std::string{tool},
                 .action = edits ? tool_action::edit : tool_action::read,
                 .paths = {path}});
  }

  recorder& out_;
  document inner_;
  bool has_begun_ = false;
  std::string command_id_;
  std::string output_;
};

}  // namespace

paths task_files(const search& scope) {
  paths folders{scope.folder(agent::cline, "data/tasks")};
  for (const auto editor : names("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"))
    folders.push_back(scope.folder(
        agent::cline, format("$apps/{}/User/globalStorage/saoudrizwan.claude-dev/tasks", editor)));
  paths found;
  for (const auto& folder : folders)
    for (const auto& task : storage::list_folders(folder))
      found.push_back(folder / task / task_file);
  return found;
}

result<std::vector<transcript>> describe_task(const fs::path& file) {
  constexpr std::size_t first_keys = 200;
  GITMEM_TRY(const auto start, storage::read_start(file, first_keys));
  if (!trim(without_bom(start)).starts_with('['))
    return not_a_transcript(agent::cline, file);
  auto found = whole_file(agent::cline, file);
  found.source_session_id = file.parent_path().filename();
  found.cwd = folder_of_task(file);
  found.started = document{}.parse(found.source_session_id).time();  // The id is in milliseconds.
  return std::vector{std::move(found)};
}

result<void> read_task(const transcript& source, recorder& out) {
  document parser;
  GITMEM_TRY(const auto messages, read_document(source.file, parser));
  if (!messages)
    return not_a_transcript(agent::cline, source.file);
  task_reading task{out};
  for (const auto& message : messages.items())
    if (!message["partial"].is_true())
      task.take(message);
  task.finish_command();
  return {};
}

}  // namespace gitmem::capture::cline
