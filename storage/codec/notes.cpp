#include "storage/codec/notes.hpp"

#include <algorithm>
#include <set>

#include "config/yaml.hpp"
#include "messages/base/id.hpp"
#include "messages/base/lists.hpp"
#include "messages/model/fact.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::storage::inline codec {
namespace {

/// In the order of `note_shelf`.
constexpr auto folders = names("notes", "local/notes", "local/quarantine/notes",
                               "local/draft-notes", "local/secret/notes");
constexpr auto note_keys = names("id", "kind", "key", "title", "source", "loaded_by", "tags",
                                 "aliases", "links", "status", "created", "updated");
constexpr std::string_view fence = "---";

note_shelf shelf_of(std::string_view path) {
  for (std::size_t n = 0; n < folders.size(); ++n)
    if (path.starts_with(folders.at(n)))
      return static_cast<note_shelf>(n);
  return note_shelf::shared;
}

bool is_bare_key(std::string_view key) {
  return !key.empty() && key != "null" && trim(key, "abcdefghijklmnopqrstuvwxyz_").empty();
}

std::string text_of(const json& value) {
  return value.is_text() || value.is_null() ? value.text() : value.dump();
}

strings texts_of(const json& value) {
  strings texts;
  std::set<std::string> seen{""};
  for (const auto& item : value.as_list())
    if (seen.insert(text_of(item)).second)
      texts.push_back(text_of(item));
  return texts;
}

result<void> read_front_matter(std::string_view yaml, note& item) {
  const auto parsed = config::parse_yaml(yaml);
  if (!parsed)
    return fail(errc::invalid, "its front matter is not YAML: {}", parsed.error().message);
  auto entries = parsed->entries();
  for (auto& [key, value] : entries)
    if (contains(note_keys, lower(key)) && !contains(entries, lower(key), &json::member::first))
      key = lower(key);
  const auto front = json::object(entries);
  item.id = text_of(front["id"]);
  item.kind = from_name<note_kind>(lower(front["kind"].text())).value_or(item.kind);
  item.key = text_of(front["key"]);
  item.title = text_of(front["title"]);
  item.source = text_of(front["source"]);
  item.loaded_by = texts_of(front["loaded_by"]);
  item.tags = texts_of(front["tags"]);
  item.aliases = texts_of(front["aliases"]);
  item.links = texts_of(front["links"]);
  item.status = text_of(front["status"]);
  item.created = parse_time(text_of(front["created"])).value_or(timestamp{});
  item.updated = parse_time(text_of(front["updated"])).value_or(item.created);
  for (const auto& [key, value] : front.entries())
    if (!contains(note_keys, key))
      item.foreign.emplace_back(key, value.dump());
  return {};
}

}  // namespace

std::string path_of(const note& item) {
  return format("{}/{}/{}-{:08x}.md", folders.at(static_cast<std::size_t>(item.shelf)),
                name(item.kind), topic_name(item.key),
                static_cast<std::uint32_t>(stable_hash(item.key)));
}

strings list_note_files(const repo_ref& repo, std::optional<note_shelf> only) {
  strings paths;
  for (const auto shelf : all_of<note_shelf>())
    if (const auto folder = folders.at(static_cast<std::size_t>(shelf));
        shelf == only.value_or(shelf))
      for (const auto& file : list_files(repo.root / folder, ".md", depth::recursive))
        paths.push_back(format("{}/{}", folder, file));
  return paths;
}

strings list_indexed_note_files(const repo_ref& repo) {
  strings paths;
  for (const auto shelf : {note_shelf::shared, note_shelf::local, note_shelf::quarantine})
    append_all(paths, list_note_files(repo, shelf));
  return paths;
}

std::string field_of(const note& item, std::string_view key) {
  const auto found = std::ranges::find(item.foreign, key, &foreign_keys::value_type::first);
  return found == item.foreign.end() ? "" : text_of(json::parse_or_null(found->second));
}

std::string condition_of(const note& item) {
  const auto paths = quotes_a_file(item.kind) ? field_of(item, paths_field) : "";
  return paths.empty() ? "" : format(" (only for {})", paths);
}

void set_field(note& item, const std::string& key, const json& value) {
  std::erase_if(item.foreign, [&](const auto& field) { return field.first == key; });
  if (contains(note_keys, key))
    set_field(item, "given_" + key, value);
  else if (!text_of(value).empty())
    item.foreign.emplace_back(key, value.dump());
}

std::string encode_note(const note& item) {
  // JSON values are YAML too, and keep any text on its own line.
  std::string front;
  const auto add = [&](std::string_view key, const json& value) {
    front += format("{}: {}\n", key, value.dump());
  };
  add("id", item.id);
  add("kind", name(item.kind));
  add("key", item.key);
  add("title", item.title);
  if (!item.source.empty())
    add("source", item.source);
  if (!item.loaded_by.empty())
    add("loaded_by", item.loaded_by);
  if (!item.tags.empty())
    add("tags", item.tags);
  if (!item.aliases.empty())
    add("aliases", item.aliases);
  if (!item.links.empty())
    add("links", item.links);
  if (!item.status.empty())
    add("status", item.status);
  add("created", iso_time(item.created));
  add("updated", iso_time(item.updated));
  for (const auto& [key, value] : item.foreign)
    front += format("{}: {}\n", is_bare_key(key) ? key : json{key}.dump(), value);
  return format("{0}\n{1}{0}\n\n{2}\n", fence, front, item.body);
}

std::optional<std::pair<std::string_view, std::string_view>> split_front_matter(
    std::string_view text) {
  const auto lines = lines_of(text);
  const auto is_fence = [](std::string_view line) {
    return line.starts_with(fence) && trim(line) == fence;
  };
  if (lines.empty() || !is_fence(lines.front()))
    return std::nullopt;
  const auto closing = std::find_if(lines.begin() + 1, lines.end(), is_fence);
  if (closing == lines.end())
    return std::nullopt;
  return std::pair{std::string_view{lines.front().end(), closing->begin()},
                   trim({closing->end(), text.end()}, "\n")};
}

result<note> decode_note(std::string_view content, std::string_view path) {
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))
    return fail(errc::invalid, "the file is UTF-16; save it as UTF-8");
  const auto text = valid_utf8(with_line_feeds(trim(without_bom(content))));
  note item{.shelf = shelf_of(path), .body = text};
  if (const auto parts = split_front_matter(text)) {
    GITMEM_CHECK(read_front_matter(parts->first, item));
    item.body = parts->second;
  }
  if (item.key.empty())
    item.key = path;
  if (item.id.empty())
    item.id = derived_id({}, path);
  if (item.title.empty())
    item.title = fs::path{path}.stem();
  return item;
}

result<note> read_note(const repo_ref& repo, const std::string& path) {
  GITMEM_TRY(const auto content, read_file(repo.root / path));
  return decode_note(content, path);
}

}  // namespace gitmem::storage::inline codec
