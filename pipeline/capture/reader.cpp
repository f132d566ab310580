#include "pipeline/capture/reader.hpp"

#include <charconv>

#include <re2/re2.h>

#include "config/clients.hpp"
#include "config/limits.hpp"

namespace gitmem::capture {

const reader& reader_of(agent tool) {
  static constexpr std::array readers{
#define GITMEM_AGENT(id, spelling) &id##_reader,
#include "messages/model/agents.inc"
#undef GITMEM_AGENT
  };
  return *readers.at(static_cast<std::size_t>(tool));
}

fs::path search::folder(agent tool, std::string_view path) const {
  const auto& row = config::client_of(tool);
  if (path.empty())
    path = row.transcript_folder;
  if (!root)
    return row.locate(path, where.env);
  const environment without_home;
  for (auto rest = row.locate(path, without_home); rest != ".";
       rest = rest.lexically_relative(*rest.begin()))
    if (storage::is_folder(*root / rest))
      return *root / rest;
  return *root;
}

paths files_named(const fs::path& folder, std::string_view start, std::string_view end,
                  storage::depth how) {
  paths found;
  for (const fs::path file : storage::list_files(folder, end, how))
    if (file.filename().native().starts_with(start))
      found.push_back(folder / file);
  return found;
}

transcript whole_file(agent tool, const fs::path& file) {
  const auto stamp = storage::stamp_of(file).value_or(file_stamp{});
  return {.tool = tool,
          .file = file,
          .source_session_id = (is_compressed(file) ? file.stem() : file).stem(),
          .modified = stamp.modified(),
          .revision = format("{}-{}", stamp.size, stamp.modified_ns)};
}

tl::unexpected<error> not_a_transcript(agent tool, const fs::path& file) {
  return fail(errc::invalid,
              "{} is no {} transcript; name the agent that wrote it, or use `gitmem collect`",
              file.string(), name(tool));
}

result<std::vector<transcript>> describe_log(
    agent tool, const fs::path& file, const std::function<finding(node, transcript&)>& look) {
  constexpr std::size_t most_records = 1000;
  auto found = whole_file(tool, file);
  auto best = finding::nothing;
  std::size_t records = 0;
  GITMEM_CHECK(for_each_record(file, 0, [&](node record) {
    best = std::max(best, look(record, found));
    return ++records == most_records || best == finding::enough ? then::stop : then::go_on;
  }));
  if (best != finding::nothing)
    return std::vector{std::move(found)};
  bool begun_as_json = records == 0;
  if (begun_as_json)
    GITMEM_CHECK(for_each_line(file, 0, [&](const line& each) {
      begun_as_json = trim(each.text).empty() || each.text.starts_with('{');
      return then::go_on;
    }));
  if (!begun_as_json)
    return not_a_transcript(tool, file);
  return {};
}

result<node> read_document(const fs::path& file, document& parser) {
  GITMEM_TRY(const auto text, storage::read_file(file, limits::transcript_document));
  return parser.parse(text);
}

std::string dashed(const fs::path& folder) {
  static const re2::LazyRE2 other{"[^A-Za-z0-9]"};
  auto text = folder.string();
  RE2::GlobalReplace(&text, *other, "-");
  return text;
}

fs::path path_of_url(std::string_view url) {
  constexpr std::string_view scheme = "file://";
  if (!url.starts_with(scheme))
    return url;
  std::string path;
  for (auto rest = url.substr(scheme.size()); !rest.empty();) {
    unsigned char byte = 0;
    const bool escaped = rest.starts_with('%') && rest.size() > 2 &&
                         std::from_chars(&rest[1], &rest[1] + 2, byte, 16).ptr == &rest[1] + 2;
    path += escaped ? static_cast<char>(byte) : rest.front();
    rest.remove_prefix(escaped ? 3 : 1);
  }
  return path;
}

std::string_view between(std::string_view text, std::string_view opening,
                         std::string_view closing) {
  const auto start = text.find(opening);
  if (start == std::string_view::npos)
    return {};
  text.remove_prefix(start + opening.size());
  const auto end = text.find(closing);
  return end == std::string_view::npos ? std::string_view{} : text.substr(0, end);
}

std::optional<int> take_exit_code(std::string& output, const RE2& line) {
  int code = 0;
  if (!RE2::PartialMatch(output, line, &code))
    return std::nullopt;
  RE2::Replace(&output, line, "");
  return code;
}

std::optional<int> number_after(std::string_view text, std::string_view label) {
  const auto start = text.find(label);
  int number = 0;
  if (start == std::string_view::npos ||
      std::from_chars(text.begin() + start + label.size(), text.end(), number).ec != std::errc{})
    return std::nullopt;
  return number;
}

}  // namespace gitmem::capture
