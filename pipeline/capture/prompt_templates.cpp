#include "pipeline/capture/prompt_templates.hpp"

#include <re2/re2.h>

#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::capture {

prompt_templates::prompt_templates(const std::vector<fs::path>& folders) {
  constexpr std::size_t largest_body = 1 << 20;
  const auto read = [&](const fs::path& file) {
    add(replace_all(without_bom(storage::read_file(file, largest_body).value_or("")), "\r\n",
                    "\n"));
  };
  for (const auto& folder : folders) {
    const bool holds_skills = folder.filename().native().starts_with("skill");
    // A skill's folder is often a link, and may hold many other files.
    for (const auto& skill : holds_skills ? storage::list_folders(folder) : strings{})
      read(folder / skill / "SKILL.md");
    if (!holds_skills)
      for (const auto& file : storage::list_files(folder, ".md", storage::depth::recursive))
        read(folder / file);
  }
}

void prompt_templates::add(std::string_view markdown) {
  // A person may well type the words of a shorter one.
  constexpr std::size_t shortest_body = 30;
  static const re2::LazyRE2 placeholder{R"((\$(?:[A-Z][A-Z_]+|\d+)|!`[^`]+`))"};
  if (const auto parts = storage::split_front_matter(markdown))
    markdown = parts->second;
  body pieces;
  std::size_t length = 0;
  for (bool follows_argument = false;;) {
    re2::StringPiece found;
    const bool is_last = !RE2::PartialMatch(markdown, *placeholder, &found);
    const auto end =
        is_last ? markdown.size() : static_cast<std::size_t>(found.data() - markdown.data());
    pieces.push_back({std::string{trim(markdown.substr(0, end))}, follows_argument});
    length += pieces.back().text.size();
    if (is_last)
      break;
    follows_argument = found[0] == '$';
    markdown.remove_prefix(end + found.size());
  }
  if (length >= shortest_body)
    bodies_.push_back(std::move(pieces));
}

std::optional<std::string> prompt_templates::match(const body& pieces, std::string_view prompt) {
  if (!prompt.starts_with(pieces.front().text))
    return std::nullopt;
  strings arguments;
  for (const auto& [text, follows_argument] : pieces) {
    const auto start = prompt.find(text);
    if (start == std::string_view::npos)
      return std::nullopt;
    // A shell variable in the body looks like a placeholder, and is left as it was.
    if (const auto filled = trim(prompt.substr(0, start));
        follows_argument && !filled.starts_with('$'))
      add_once(arguments, filled);
    prompt.remove_prefix(start + text.size());
  }
  if (const auto& last = pieces.back(); !last.text.empty() || last.follows_argument)
    add_once(arguments, trim(prompt));
  return join(arguments, "\n");
}

std::optional<std::string> prompt_templates::arguments_in(std::string_view prompt) const {
  std::optional<std::string> shortest;  // One body may be the start of another.
  for (const auto& pieces : bodies_)
    if (auto found = match(pieces, prompt);
        found && (!shortest || found->size() < shortest->size()))
      shortest = std::move(found);
  return shortest;
}

}  // namespace gitmem::capture
