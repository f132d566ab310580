#include <algorithm>

#include "config/clients.hpp"
#include "pipeline/capture/database.hpp"
#include "pipeline/capture/reader.hpp"

// OpenCode has kept the same objects in three ways: as a tree of JSON files, in SQLite, and as
// the one document that `opencode export` prints. Kilo Code is a fork that keeps them alike.
namespace gitmem::capture {
namespace {

/// SQL for a column of JSON that not every version has.
std::string optional_column(const storage::database& source, std::string_view table,
                            std::string_view column) {
  return has_column(source, table, column)
             ? format("CASE WHEN json_valid({0}) THEN json({0}) END", column)
             : "NULL";
}

/// Takes the table of sessions, those of their messages and of their content, and two columns.
constexpr auto sessions_query = R"(
  SELECT json_object('id', id, 'parentID', parent_id, 'directory', directory, 'title', title,
    'permission', json({3}), 'revert', json({4}),
    'firstMessage', (SELECT min(time_created) FROM {1} WHERE session_id = {0}.id),
    'version', version, 'time', json_object('created', time_created, 'updated', time_updated),
    'revision', (SELECT count(*) || '-' || coalesce(max(time_updated), 0) FROM {2}
                 WHERE session_id = {0}.id))
  FROM {0})";
constexpr auto parts_query = R"(
  SELECT CASE WHEN json_valid(message.data) AND json_valid(part.data)
    THEN json_object('info', json_set(message.data, '$.id', message.id),
                     'part', json_insert(part.data, '$.id', part.id)) ELSE '' END
  FROM message JOIN part ON part.message_id = message.id
  WHERE message.session_id = ?1 ORDER BY message.time_created, message.id, part.id)";
constexpr auto version_2_query = R"(
  SELECT CASE WHEN json_valid(data)
    THEN json_object('id', {}, 'role', type, 'time', json_object('created', time_created),
                     'data', json(data))
    ELSE '' END
  FROM session_message WHERE session_id = ?1 ORDER BY seq)";

/// Of `storage/session/<project>/<id>.json`.
fs::path storage_of(const fs::path& session_file) {
  return session_file.parent_path().parent_path().parent_path();
}

template <agent Tool>
paths files(const search& scope) {
  const auto root = scope.folder(Tool);
  auto found = files_named(root / "storage/session", "ses_", ".json");
  for (auto& file : files_named(root, name(Tool), ".db", storage::depth::one_level))
    found.push_back(std::move(file));
  return found;
}

/// `opencode run` takes from the agent the tools that would wait for a person.
bool is_headless(node info) {
  return std::ranges::any_of(info["permission"].items(), [](node rule) {
    return rule["permission"].text() == "question" && rule["action"].text() == "deny";
  });
}

/// A fork names no parent, but its copies keep their times.
std::string lineage_of(std::optional<timestamp> first_message) {
  return first_message ? "opencode " + iso_time(*first_message) : "";
}

paths template_folders(agent tool, const fs::path& cwd, const search& scope) {
  const auto& env = scope.where.env;
  const fs::path home = env["HOME"];
  paths roots{config::client_of(tool).settings_folder(env), home / ".claude", home / ".agents"};
  for (auto folder = cwd; folder.has_relative_path() && folder != home;
       folder = folder.parent_path())
    append_all(roots,
               paths{folder / format(".{}", name(tool)), folder / ".claude", folder / ".agents"});
  paths folders;
  for (const auto& root : roots)
    for (const auto* kind : {"skills", "skill", "commands", "command"})
      folders.push_back(root / kind);
  return folders;
}

transcript described(agent tool, const fs::path& file, node info, const search& scope) {
  auto found = whole_file(tool, file);
  found.source_session_id = info["id"].text();
  found.parent_id = info["parentID"].text();
  found.cwd = info["directory"].text();
  found.started = info["time"]["created"].time();
  found.modified = info["time"]["updated"].time().value_or(found.modified);
  if (info["revision"])
    found.revision = format("{}-{}{}", iso_time(found.modified), info["revision"].text(),
                            info["revert"]["messageID"].text());
  found.headless = is_headless(info);
  found.lineage = lineage_of(info["firstMessage"].time());
  if (found.parent_id.empty())
    found.template_folders = template_folders(tool, found.cwd, scope);
  for (const std::string key : {"slug", "directory", "title", "version"})
    found.details.emplace_back(format("{}_{}", name(tool), key), info[key].text());
  return found;
}

result<std::vector<transcript>> describe_database(agent tool, const fs::path& file,
                                                  const search& scope) {
  GITMEM_TRY(const auto stored, open_database(file));
  std::vector<transcript> found;
  const auto add = [&](std::string_view sessions, std::string_view messages,
                       std::string_view content) {
    const auto query = format(sessions_query, sessions, messages, content,
                              optional_column(stored, sessions, "permission"),
                              optional_column(stored, sessions, "revert"));
    return for_each_row(stored.query(query), stored,
                        [&](node info) { found.push_back(described(tool, file, info, scope)); });
  };
  if (has_table(stored, "part") || !has_table(stored, "session_v2"))
    GITMEM_CHECK(add("session", "message", "part"));
  if (has_table(stored, "session_v2"))
    GITMEM_CHECK(add("session_v2", "session_message", "session_message"));
  return found;
}

template <agent Tool>
result<std::vector<transcript>> describe(const fs::path& file, const search& scope) {
  if (is_database(file))
    return describe_database(Tool, file, scope);
  document parser;
  GITMEM_TRY(const auto root, read_document(file, parser));
  const auto info = root["info"] ? root["info"] : root;
  // The id names the folder of the messages, and must lead to no other.
  const auto id = info["id"].text();
  if (trim(id, ".").empty() || contains(id, "/") || !info["time"].is_object())
    return not_a_transcript(Tool, file);
  auto found = described(Tool, file, info, scope);
  if (const auto messages = root["messages"].items(); !messages.empty())
    found.lineage = lineage_of(messages.front()["info"]["time"]["created"].time());
  if (root["info"])
    return std::vector{std::move(found)};
  const auto folder = storage_of(file) / "message" / found.source_session_id;
  if (!storage::is_folder(folder))
    return fail(errc::not_found, "{} needs its messages in {}; or use `{} export`", file.string(),
                folder.string(), name(Tool));
  if (const auto messages = storage::list_files(folder, ".json"); !messages.empty()) {
    found.revision += whole_file(Tool, folder / messages.back()).revision;
    const auto first = read_document(folder / messages.front(), parser).value_or(node{});
    found.lineage = lineage_of(first["time"]["created"].time());
  }
  return std::vector{std::move(found)};
}

paths relatives(const transcript& source) {
  return files_named(source.file.parent_path(), "ses_", ".json", storage::depth::one_level);
}

/// `opencode run` stores a prompt of several words in quotes.
std::string unquoted(std::string_view prompt) {
  const auto text = trim(prompt);
  if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"'))
    return std::string{text};
  const auto inner = text.substr(1, text.size() - 2);
  return contains(replace_all(inner, "\\\"", ""), "\"") ? std::string{text}
                                                        : replace_all(inner, "\\\"", "\"");
}

/// A command's body is logged as the prompt. Where its file is out of reach, its shape tells.
void read_prompt(std::string_view logged, recorder& out) {
  constexpr std::size_t long_document = 800;
  const auto text = unquoted(logged);
  const auto is_section = [](std::string_view line) { return line.starts_with("## "); };
  if (text.starts_with("# ") && text.size() > long_document &&
      std::ranges::count_if(lines_of(text), is_section) > 1 && !out.is_template(text))
    out.attached_text(text);
  else
    out.user(text);
}

/// `/undo` keeps the messages until the next prompt, and names the first that is undone.
class undo_point {
 public:
  explicit undo_point(node revert)
      : message_{revert["messageID"].text()}, part_{revert["partID"].text()} {}

  /// Must be asked of each part in order.
  bool is_reached(node message, node part = {}) {
    is_reached_ = is_reached_ || (!message_.empty() && message["id"].text() == message_ &&
                                  (part_.empty() || part["id"].text() == part_));
    return is_reached_;
  }

 private:
  std::string message_;
  std::string part_;
  bool is_reached_ = false;
};

void read_tool(node part, recorder& out) {
  const auto id = part.first_of({"callID", "id"}).text();
  const auto tool = part.first_of({"tool", "name"}).text();
  const auto state = part["state"];
  const auto status = state["status"].text();
  if (status == "pending")
    return;
  out.at(state["time"]["start"].time());
  out.call(id, tool, state["input"]);
  if (status == "running")
    return;
  out.at(state["time"]["end"].time());
  const auto output = state.first_of({"output", "error", "content"});
  out.result(id, {.output = out.text_of(output.is_object() ? output["message"] : output),
                  .exit_code = state.first_of({"metadata", "structured"})["exit"].integer(),
                  .failed = status == "error"});
  if (tool == "question")
    for (const auto& answer : state["metadata"]["answers"].items())
      out.user(out.text_of(answer));
}

void read_part(node message, node part, recorder& out) {
  const auto type = part["type"].text();
  if (message["summary"].is_true() || part["synthetic"].is_true() || part["ignored"].is_true())
    return;
  out.at(message["time"]["created"].time());
  out.at(part["time"]["start"].time());
  if (type == "tool")
    read_tool(part, out);
  else if (type == "file")
    out.attachment(part);
  else if (type != "text")
    out.skip(type);
  else if (message["role"].text() == "user")
    read_prompt(part["text"].text(), out);
  else
    out.assistant(part["text"].text());
}

void read_version_2(node message, recorder& out) {
  out.at(message["time"]["created"].time());
  if (const auto role = message["role"].text(); role == "user")
    read_prompt(message["data"]["text"].text(), out);
  else if (role != "assistant")
    out.skip(role);
  else
    for (const auto& part : message["data"]["content"].items())
      read_part(message, part, out);
}

result<void> read_database(const transcript& source, recorder& out) {
  GITMEM_TRY(const auto stored, open_database(source.file));
  const auto& id = source.source_session_id;
  // A session that was migrated is in both generations, and goes on in the newer.
  const bool is_version_2 = has_table(stored, "session_v2") &&
                            stored.integer("SELECT count(*) FROM session_v2 WHERE id = ?1", id) > 0;
  const std::string_view sessions = is_version_2 ? "session_v2" : "session";
  undo_point undone{node{}};
  const auto revert_query = format("SELECT coalesce({}, '') FROM {} WHERE id = ?1",
                                   optional_column(stored, sessions, "revert"), sessions);
  GITMEM_CHECK(for_each_row(stored.query(revert_query, id), stored,
                            [&](node revert) { undone = undo_point{revert}; }));
  if (!is_version_2)
    return for_each_row(stored.query(parts_query, id), stored, [&](node row) {
      if (!undone.is_reached(row["info"], row["part"]))
        read_part(row["info"], row["part"], out);
    });
  const auto query =
      format(version_2_query, has_column(stored, "session_message", "id") ? "id" : "NULL");
  return for_each_row(stored.query(query, id), stored, [&](node message) {
    if (!undone.is_reached(message))
      read_version_2(message, out);
  });
}

result<void> read_file_tree(const transcript& source, undo_point undone, recorder& out) {
  const auto root = storage_of(source.file);
  document message_parser;
  document part_parser;
  std::vector<std::pair<std::optional<timestamp>, fs::path>> messages;
  for (auto& file : files_named(root / "message" / source.source_session_id, "", ".json")) {
    GITMEM_TRY(const auto message, read_document(file, message_parser));
    messages.emplace_back(message["time"]["created"].time(), std::move(file));
  }
  std::ranges::sort(messages);
  for (const auto& [time, file] : messages) {
    GITMEM_TRY(const auto message, read_document(file, message_parser));
    for (const auto& part_file : files_named(root / "part" / file.stem(), "", ".json")) {
      GITMEM_TRY(const auto part, read_document(part_file, part_parser));
      if (!undone.is_reached(message, part))
        read_part(message, message ? part : node{}, out);
    }
  }
  return {};
}

result<void> read_whole(const transcript& source, recorder& out) {
  if (is_database(source.file))
    return read_database(source, out);
  document parser;
  GITMEM_TRY(const auto root, read_document(source.file, parser));
  if (!root)
    return not_a_transcript(source.tool, source.file);
  if (!root["info"])
    return read_file_tree(source, undo_point{root["revert"]}, out);
  undo_point undone{root["info"]["revert"]};
  for (const auto& message : root["messages"].items())
    for (const auto& part : message["parts"].items())
      if (!undone.is_reached(message["info"], part))
        read_part(message["info"], part, out);
  return {};
}

}  // namespace

const reader opencode_reader{.source = "opencode-db",
                             .id_key = "opencode_session_id",
                             .path_key = "opencode_path",
                             .files = files<agent::opencode>,
                             .describe = describe<agent::opencode>,
                             .relatives = relatives,
                             .read_whole = read_whole};

const reader kilo_reader{.source = "kilo-db",
                         .id_key = "kilo_session_id",
                         .path_key = "kilo_path",
                         .files = files<agent::kilo>,
                         .describe = describe<agent::kilo>,
                         .relatives = relatives,
                         .read_whole = read_whole};

}  // namespace gitmem::capture
