#include <re2/re2.h>

#include "pipeline/capture/database.hpp"
#include "pipeline/capture/reader.hpp"

namespace gitmem::capture {
namespace {

/// Goose numbers a day's sessions from 1 on every machine, and gives a deleted one's number to the
/// next. With the time of day, an id stands for one session.
constexpr auto lasting_id = "id || '-' || coalesce(strftime('%H%M%S', created_at), '')";

/// Takes `lasting_id`, and the columns of the parent and the type.
constexpr auto sessions_query = R"(
  SELECT json_object('id', {0}, 'folder', working_dir, 'type', {2},
    'parent', (SELECT {0} FROM sessions WHERE id = {1}),
    'has_recipe', recipe_json IS NOT NULL,
    'created', unixepoch(created_at), 'updated', unixepoch(updated_at),
    'first', (SELECT min(created_timestamp) FROM messages WHERE session_id = own.id),
    'revision', (SELECT count(*) || '-' || max(id) FROM messages WHERE session_id = own.id))
  FROM sessions AS own)";

/// What the person does not see is context, or a summary that stands for earlier messages.
constexpr auto messages_query = R"(
  SELECT CASE WHEN json_valid(content_json)
    THEN json_object('role', role, 'time', created_timestamp, 'content', json(content_json))
    ELSE '' END
  FROM messages
  WHERE session_id = ?1
    AND CASE WHEN json_valid(metadata_json) THEN metadata_json ->> 'userVisible' END IS NOT 0
  ORDER BY created_timestamp, id)";

paths files(const search& scope) {
  return files_named(scope.folder(agent::goose), "sessions", ".db", storage::depth::one_level);
}

transcript described(const fs::path& file, node info) {
  auto found = whole_file(agent::goose, file);
  found.source_session_id = info["id"].text();
  found.parent_id = info["parent"].text();
  found.cwd = info["folder"].text();
  found.started = info["created"].time();
  found.modified = info["updated"].time().value_or(found.modified);
  found.revision = info["revision"].text();
  found.headless = info["type"].text() == "scheduled" || info["has_recipe"].integer() == 1;
  // A fork's copies keep their times.
  found.lineage = format("goose {} {}", found.cwd.native(), info["first"].dump());
  return found;
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  if (!is_database(file))
    return not_a_transcript(agent::goose, file);
  GITMEM_TRY(const auto stored, open_database(file));
  if (!has_column(stored, "sessions", "working_dir"))
    return not_a_transcript(agent::goose, file);
  const auto column = [&](std::string_view name) {
    return has_column(stored, "sessions", name) ? format("own.{}", name) : "NULL";
  };
  std::vector<transcript> found;
  const auto query =
      format(sessions_query, lasting_id, column("parent_session_id"), column("session_type"));
  GITMEM_CHECK(for_each_row(stored.query(query), stored, [&](node info) {
    const auto type = info["type"].text();
    if (!info["revision"] || type == "hidden" || (type == "sub_agent" && !info["parent"]))
      return;
    found.push_back(described(file, info));
    if (type != "sub_agent")
      found.back().parent_id.clear();
  }));
  return found;
}

/// Earlier versions put the extension's name in front, as in `developer__shell`.
std::string_view tool_named(std::string_view name) {
  constexpr std::string_view built_in = "developer__";
  return name.starts_with(built_in) ? name.substr(built_in.size()) : name;
}

void read_result(node block, recorder& out) {
  static const re2::LazyRE2 trailer{R"(\s*Command exited with code (\d+)\s*$)"};
  const auto id = block["id"].text();
  const auto given = block["toolResult"];
  const auto value = given["value"];
  outcome ended{.output = std::string{given["error"].text()},
                .exit_code = value["structuredContent"]["exit_code"].integer(),
                .failed = given["status"].text() == "error" || value["isError"].is_true()};
  // A result may come twice: once for the model, and once for the person.
  for (const auto& part : (value.is_object() ? value["content"] : value).items())
    if (part["annotations"]["audience"].dump() != R"(["user"])")
      ended.output.append(ended.output.empty() ? "" : "\n").append(part["text"].text());
  if (ended.exit_code)
    take_exit_code(ended.output, *trailer);
  out.result(id, std::move(ended));
}

void read_message(node message, recorder& out) {
  if (!message)
    return out.skip("");
  out.at(message["time"].time());
  for (const auto& block : message["content"].items()) {
    const auto type = block["type"].text();
    const auto call = block["toolCall"]["value"];
    if (type == "toolRequest")
      out.call(block["id"].text(), tool_named(call["name"].text()), call["arguments"]);
    else if (type == "toolResponse")
      read_result(block, out);
    else if (type != "text")
      out.attachment(block);
    else if (message["role"].text() == "user")
      out.user(block["text"].text());
    else
      out.assistant(block["text"].text());
  }
}

result<void> read_whole(const transcript& source, recorder& out) {
  GITMEM_TRY(const auto stored, open_database(source.file));
  const auto own_id = source.source_session_id.substr(0, source.source_session_id.rfind('-'));
  return for_each_row(stored.query(messages_query, own_id), stored,
                      [&](node message) { read_message(message, out); });
}

}  // namespace

const reader goose_reader{.source = "goose-db",
                          .id_key = "goose_session_id",
                          .path_key = "goose_path",
                          .files = files,
                          .describe = describe,
                          .read_whole = read_whole};

}  // namespace gitmem::capture
