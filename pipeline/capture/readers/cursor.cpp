#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/tool_calls.hpp"

namespace gitmem::capture {
namespace {

constexpr std::string_view transcripts_folder = "/agent-transcripts/";

bool is_plain_text(const fs::path& file) {
  return file.extension() == ".txt";
}

paths files(const search& scope) {
  const auto root = scope.folder(agent::cursor);
  auto projects = storage::list_folders(root);
  projects.emplace_back(".");
  paths found;
  for (const auto& project : projects)
    for (auto& file : files_named(root / project / "agent-transcripts", "", ""))
      if (file.extension() == ".jsonl" || is_plain_text(file))
        found.push_back(file.lexically_normal());
  return found;
}

std::string words_of(const fs::path& path) {
  const auto text = dashed(path);
  std::string words;
  for (const auto word : split(text, "-"))
    words.append(word).append("-");
  return words;
}

/// The existing folder below `from` whose path has these words. Cursor keeps no more of it.
fs::path folder_with_words(const fs::path& from, std::string_view words) {
  if (words.empty())
    return from;
  for (const auto& name : storage::list_folders(from))
    if (const auto own = words_of(name); !own.empty() && words.starts_with(own))
      if (auto found = folder_with_words(from / name, words.substr(own.size())); !found.empty())
        return found;
  return {};
}

fs::path folder_of(const fs::path& file, const search& scope) {
  const auto end = file.native().rfind(transcripts_folder);
  if (end == std::string::npos)
    return {};
  const auto words = words_of(fs::path{file.native().substr(0, end)}.filename());
  for (const auto& checkout : scope.checkouts)
    if (words_of(checkout) == words)
      return checkout;
  return folder_with_words("/", words);
}

result<std::vector<transcript>> describe(const fs::path& file, const search& scope) {
  const auto place = [&](transcript& found) {
    found.cwd = folder_of(file, scope);
    if (file.parent_path().filename() == "subagents")
      found.parent_id = file.parent_path().parent_path().filename();
    return finding::enough;
  };
  if (!is_plain_text(file))
    return describe_log(agent::cursor, file, [&](node record, transcript& found) {
      return record["role"].is_text() && record["message"] ? place(found) : finding::nothing;
    });
  bool has_turns = false;
  GITMEM_CHECK(for_each_line(file, 0, [&](const line& each) {
    has_turns = each.text.starts_with("user:");
    return has_turns ? then::stop : then::go_on;
  }));
  if (!has_turns)
    return not_a_transcript(agent::cursor, file);
  auto found = whole_file(agent::cursor, file);
  place(found);
  return std::vector{std::move(found)};
}

paths relatives(const transcript& source) {
  const auto folder = source.file.parent_path();
  return files_named(source.parent_id.empty() ? folder / "subagents" : folder.parent_path(), "",
                     ".jsonl");
}

std::string_view query_in(std::string_view text) {
  return contains(text, "<user_query>") ? trim(between(text, "<user_query>", "</user_query>"))
                                        : text;
}

/// A stop hook's follow-up is logged like a prompt. Only that it is long and keeps coming tells.
class follow_ups {
 public:
  void count(node record) {
    if (record["role"].text() == "user")
      for (const auto& block : record["message"]["content"].items())
        if (const auto query = query_in(block["text"].text()); query.size() > shared_start)
          ++times_[stable_hash(query.substr(0, shared_start))];
  }

  bool holds(std::string_view query) const {
    const auto found = times_.find(stable_hash(query.substr(0, shared_start)));
    return found != times_.end() && found->second > most_retries;
  }

 private:
  static constexpr std::size_t shared_start = 400;
  static constexpr std::size_t most_retries = 2;

  std::map<std::uint64_t, std::size_t> times_;
};

void read_text(std::string_view role, std::string_view text, recorder& out,
               const follow_ups& known = {}) {
  if (role == "assistant")
    out.assistant(replace_all(text, "[REDACTED]", ""));
  else if (role == "user" && known.holds(query_in(text)))
    out.attached_text(query_in(text));
  else if (role == "user")
    out.user(query_in(text));
}

void read_record(node record, const follow_ups& known, recorder& out) {
  const auto role = record["role"].text();
  if (role != "user" && role != "assistant")
    return out.skip(record.first_of({"role", "type"}).text());
  const auto content = record["message"]["content"];
  read_text(role, content.text(), out);
  for (const auto& block : content.items()) {
    if (const auto type = block["type"].text(); type == "text")
      read_text(role, block["text"].text(), out, known);
    else if (type == "tool_use" || type == "tool_call")
      out.call(block["id"].text(), block["name"].text(), block["input"]);
    else if (type == "tool_result" || type == "tool-result")
      out.result(block["tool_use_id"].text(),
                 {.output = out.text_of(block["content"]), .failed = block["is_error"].is_true()});
    else
      out.attachment(block);
  }
}

/// The older format: turns after `user:` and `assistant:`, and tools in brackets within the latter.
result<void> read_plain_text(const fs::path& file, recorder& out) {
  std::string role;
  std::string text;
  const auto start = [&](std::string_view next, std::string_view rest) {
    if (role == "[Tool call]") {
      const std::string tool{trim(text.substr(0, text.find('\n')))};
      event call{.content = text, .tool = tool, .action = action_of(tool)};
      if (call.action == tool_action::shell)
        call.command = trim(between(text, " command:", "\n"));
      add_once(call.paths, trim(between(text, " path:", "\n")));
      out.call(std::move(call));
    } else {
      read_text(trim(role, ":"), text, out);
    }
    role = next;
    text = format("{}\n", rest);
  };
  GITMEM_CHECK(for_each_line(file, 0, [&](const line& each) {
    for (const std::string_view label :
         {"user:", "assistant:", "[Tool call]", "[Tool result]", "[Thinking]"})
      if (each.text.starts_with(label)) {
        start(label, each.text.substr(label.size()));
        return then::go_on;
      }
    if (role.starts_with('[') && trim(each.text).empty())
      start("assistant:", "");
    text.append(each.text).append("\n");
    return then::go_on;
  }));
  start("", "");
  return {};
}

result<void> read_whole(const transcript& source, recorder& out) {
  if (is_plain_text(source.file))
    return read_plain_text(source.file, out);
  follow_ups known;
  GITMEM_CHECK(for_each_record(source.file, 0, [&](node record) {
    known.count(record);
    return then::go_on;
  }));
  GITMEM_CHECK(for_each_record(source.file, 0, [&](node record) {
    read_record(record, known, out);
    return then::go_on;
  }));
  return {};
}

}  // namespace

const reader cursor_reader{.source = "cursor-transcript",
                           .id_key = "cursor_session_id",
                           .path_key = "cursor_transcript_path",
                           .files = files,
                           .describe = describe,
                           .relatives = relatives,
                           .read_whole = read_whole};

}  // namespace gitmem::capture
