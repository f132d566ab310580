// The input is a Markdown file, its sidecar, and the file as it was last committed.

#include <algorithm>
#include <set>

#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_passages.hpp"
#include "storage/codec/notes.hpp"
#include "tests/fuzz/targets.hpp"

namespace gitmem::fuzz {
namespace {

using storage::fact_file;

strings encoded(const fact_file& file) {
  strings lines;
  for (const auto& item : file.facts())
    lines.push_back(storage::encode_fact(item));
  return lines;
}

void check_line(const fact& item) {
  const auto line = storage::encode_fact(item);
  require(lines_of(line).size() == 1, "a fact takes one line");
  const auto again = storage::decode_fact(line, item.place);
  require(again.has_value(), "a fact that was written can be read");
  require(again->id == item.id && again->text == fact_text(item.text),
          "a fact keeps its id and its words");
  require(storage::encode_fact(*again) == line, "a fact keeps its metadata");
}

void check_prose(std::string_view before, std::string_view after) {
  std::set<std::string_view> kept;
  for (const auto line : lines_of(after))
    kept.insert(trim(line));
  for (const auto& each : storage::passages_of(before))
    if (each.fact_line.empty())
      require(kept.contains(trim(each.text)), "prose is written back");
}

void check_file(const std::string& content, const std::string& sidecar, const std::string& old) {
  const auto committed = [&](const std::string& /*path*/) { return old; };
  auto file = fact_file::parse({}, content, sidecar, committed, {});
  for (const auto& item : file.facts()) {
    check_line(item);
    if (item.hand_edited)
      file.put(item);
  }
  const auto written = file.render();
  check_prose(content, written);

  const auto again = fact_file::parse({}, written, file.render_sidecar(), committed, {});
  require(encoded(again) == encoded(file), "a file that was written holds the same facts");
  require(std::ranges::none_of(again.facts(), &fact::hand_edited),
          "gitmem does not take its own writing for a person's edit");
  require(again.problems().size() <= file.problems().size(), "writing makes no line unreadable");
}

void check_note(std::string_view content) {
  constexpr std::string_view path = "notes/memo/fuzzed.md";
  const auto read = storage::decode_note(content, path);
  if (!read)
    return;
  auto again = storage::decode_note(storage::encode_note(*read), path);
  require(again.has_value(), "a note that was written can be read");
  const auto words_of = [](const note& item) { return replace_all(trim(item.body), "\r", ""); };
  require(words_of(*again) == words_of(*read), "a note keeps its body");
  again->body = read->body;
  require(*again == *read, "a note keeps its front matter");
}

}  // namespace

void check_facts(std::string_view input) {
  const auto [content, sidecar, committed] = parts_of<3>(input);
  check_file(content, sidecar, committed);
  check_note(content);
}

}  // namespace gitmem::fuzz
