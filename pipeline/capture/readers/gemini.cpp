#include "messages/base/id.hpp"
#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/readers/gemini_replay.hpp"
#include "pipeline/capture/tool_calls.hpp"
#include "pipeline/capture/typed_text.hpp"

namespace gitmem::capture {
namespace {

paths files(const search& scope) {
  const auto root = scope.folder(agent::gemini);
  paths found;
  for (auto& file : files_named(root, "", ""))
    if ((file.extension() == ".json" || file.extension() == ".jsonl") &&
        (contains(file.native(), "/chats/") || file.stem().native().starts_with("session-")))
      found.push_back(std::move(file));
  return found;
}

/// A chat names its folder only by a hash, and newer versions keep the path beside `chats/`.
fs::path folder_of(const fs::path& file, std::string_view hash, const search& scope) {
  const fs::path project = file.native().substr(0, file.native().rfind("/chats/"));
  if (auto folder = gemini_launch_folder(project); !folder.empty())
    return folder;
  for (const auto& checkout : scope.checkouts)
    if (sha256_hex(checkout.native()) == hash)
      return checkout;
  return {};
}

bool is_one_document(const fs::path& file) {
  return file.extension() == ".json";
}

/// Whether a record is, or lists, more than the context with which each file opens.
bool note_conversation(node record, transcript& found) {
  auto messages = (record["$set"] ? record["$set"] : record)["messages"].items();
  messages.push_back(record);
  for (const auto& message : messages) {
    const auto type = message["type"].text();
    const auto words = gemini::words_of(message["content"]);
    if (type != "gemini" && (type != "user" || typed_words(words).empty()))
      continue;
    // With a person there, what the hooks said at the start is a message of its own.
    found.headless = type == "user" && words.starts_with("<hook_context>");
    return true;
  }
  return false;
}

result<std::vector<transcript>> describe(const fs::path& file, const search& scope) {
  const auto look = [&](node header, transcript& found) {
    if (!header["sessionId"].is_text() || !header.first_of({"projectHash", "startTime"}))
      return finding::nothing;
    found.source_session_id = header["sessionId"].text();
    found.cwd = folder_of(file, header["projectHash"].text(), scope);
    found.started = header["startTime"].time();
    if (header["kind"].text() == "subagent")
      found.parent_id = file.parent_path().filename();
    return finding::enough;
  };
  if (!is_one_document(file)) {
    bool has_header = false;
    bool has_conversation = false;
    GITMEM_TRY(auto found, describe_log(agent::gemini, file, [&](node record, transcript& chat) {
                 has_header = has_header || look(record, chat) == finding::enough;
                 has_conversation = has_header && note_conversation(record, chat);
                 return has_conversation ? finding::enough
                        : has_header     ? finding::right_kind
                                         : finding::nothing;
               }));
    // A resume leaves a newer file with the session's id and nothing in it.
    if (!has_conversation)
      found.clear();
    return found;
  }
  document parser;
  GITMEM_TRY(const auto chat, read_document(file, parser));
  auto found = whole_file(agent::gemini, file);
  if (look(chat, found) == finding::nothing)
    return not_a_transcript(agent::gemini, file);
  return std::vector{std::move(found)};
}

paths relatives(const transcript& source) {
  const auto folder = source.file.parent_path();
  if (source.parent_id.empty())
    return files_named(folder / source.source_session_id, "", ".jsonl");
  return folder.parent_path().filename() == "chats" ? files_named(folder.parent_path(), "", "")
                                                    : paths{};
}

/// The output stands between `Output:` and a few lines of status, which name only a failure's code.
void read_shell_report(outcome& ended) {
  std::string_view text = trim(ended.output);
  if (const auto start = text.find("Output: "); start != std::string_view::npos)
    text.remove_prefix(start + std::string_view{"Output: "}.size());
  else
    return;
  if (!ended.failed)
    ended.exit_code = 0;
  for (auto end = text.rfind('\n'); end != std::string_view::npos; end = text.rfind('\n')) {
    const auto last = text.substr(end + 1);
    if (last.starts_with("Exit Code: "))
      ended.exit_code = number_after(last, "Exit Code: ");
    else if (last != "Error: (none)" && !last.starts_with("Signal: ") &&
             !last.starts_with("Background PIDs: ") && !last.starts_with("Process Group PGID: "))
      break;
    text = text.substr(0, end);
  }
  ended.output = std::string{text};
}

void read_tool_call(node call, recorder& out) {
  const auto id = call["id"].text();
  const auto tool = call["name"].text();
  const auto status = call["status"].text();
  out.call(id, tool, call["args"]);
  const auto results = call["result"].items();
  if (results.empty())
    return;
  const auto response = results.front()["functionResponse"]["response"];
  const auto text = without_spans(out.text_of(response.first_of({"output", "error"})),
                                  "<hook_context>", "</hook_context>");
  outcome ended{.output = replace_all(replace_all(text, "<untrusted_context>\n", ""),
                                      "</untrusted_context>", ""),
                .failed = status == "error" || status == "cancelled"};
  if (action_of(tool) == tool_action::shell)
    read_shell_report(ended);
  document parser;
  const auto answers = tool == "ask_user" ? parser.parse(ended.output)["answers"] : node{};
  out.at(call["timestamp"].time());
  out.result(id, std::move(ended));
  for (const auto& [question, answer] : answers.entries())
    out.user(answer.text());
}

/// A `!` line, whose exit code is not logged.
void read_shell_line(std::string_view text, std::string_view id, recorder& out) {
  constexpr std::string_view output_label = "This produced the following result:\n```\n";
  out.typed_command(id, between(text, "```sh\n", "\n```\n"));
  if (const auto start = text.find(output_label); start != std::string_view::npos)
    out.result(id, {.output = std::string{trim(text.substr(start + output_label.size()), "`\n")}});
}

void read_prompt(node message, recorder& out) {
  constexpr std::string_view quoted_files = "--- Content from referenced files ---";
  const auto content = message["content"];
  // What the screen showed is logged where it differs. Gemini's own follow-ups repeat it.
  if (const auto shown = typed_words(gemini::words_of(message["displayContent"])); !shown.empty()) {
    if (const auto sent = typed_words(gemini::words_of(content));
        sent.empty() || sent == "Please continue.")
      return;
    if (const auto arguments = slash_arguments(shown))
      return out.user(arguments->empty() ? shown : *arguments);
  }
  for (const auto& part : content.is_text() ? std::vector{content} : content.items()) {
    const auto text = (part.is_text() ? part : part["text"]).text();
    if (text.starts_with("I ran the following shell command:\n```sh\n"))
      read_shell_line(text, message["id"].text(), out);
    else if (text.starts_with("User steering update:\n") || text.starts_with("User hints:\n"))
      out.user(between(text, "<user_input>", "</user_input>"));
    else
      out.user(text.substr(0, text.find(quoted_files)));
    if (contains(text, quoted_files))
      return;
    out.attachment(part);
  }
}

void read_message(node message, recorder& out) {
  const auto type = message["type"].text();
  out.at(message["timestamp"].time());
  if (type == "user")
    return read_prompt(message, out);
  if (type != "gemini")
    return out.skip(type);
  if (const auto reply = gemini::words_of(message["content"]);
      !trim(reply).starts_with("<state_snapshot>"))
    out.assistant(reply);
  for (const auto& call : message["toolCalls"].items())
    read_tool_call(call, out);
}

result<void> read_whole(const transcript& source, recorder& out) {
  document parser;
  gemini::replay log;
  if (is_one_document(source.file)) {
    GITMEM_TRY(const auto chat, read_document(source.file, parser));
    if (!log.apply(chat))
      return not_a_transcript(agent::gemini, source.file);
  } else {
    GITMEM_CHECK(for_each_record(source.file, 0, [&](node record) {
      if (!log.apply(record))
        out.skip(record["type"].text());
      return then::go_on;
    }));
  }
  for (const auto message : log.messages())
    read_message(parser.parse(message), out);
  return {};
}

}  // namespace

fs::path gemini_launch_folder(const fs::path& project) {
  if (const auto root = config::read_small_file(project / ".project_root"); !trim(root).empty())
    return trim(root);
  document parser;
  const auto known = read_document(project.parent_path().parent_path() / "projects.json", parser);
  for (const auto& [folder, slug] : known.value_or(node{})["projects"].entries())
    if (slug.text() == project.filename())
      return folder;
  return {};
}

const reader gemini_reader{.source = "gemini-chat",
                           .id_key = "gemini_session_id",
                           .path_key = "gemini_session_path",
                           .legacy_id_length = 8,
                           .files = files,
                           .describe = describe,
                           .relatives = relatives,
                           .read_whole = read_whole};

}  // namespace gitmem::capture
