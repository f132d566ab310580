#include "pipeline/capture/tool_calls.hpp"

#include <map>

#include "config/embedded.hpp"
#include "config/limits.hpp"
#include "messages/base/format.hpp"

namespace gitmem::capture {
namespace {

constexpr std::string_view patch_start = "*** Begin Patch";

std::string shell_word(std::string_view word) {
  const bool plain = !word.empty() && word.find_first_of(" \t\n\"'\\$`&|;<>()*?[]#~") == word.npos;
  return plain ? std::string{word} : format("'{}'", replace_all(word, "'", R"('\'')"));
}

/// From text, or from an argument vector such as `["bash", "-lc", "make"]`.
std::string command_line(node command) {
  const auto words = command.items();
  if (words.empty())
    return std::string{command.text()};
  if (words.size() == 3 && contains({"-c", "-lc", "-Command"}, words[1].text()) &&
      contains(words[0].text(), "sh"))
    return std::string{words[2].text()};
  strings quoted;
  for (const auto& word : words)
    quoted.push_back(shell_word(word.text()));
  return join(quoted, " ");
}

void add_marked_lines(std::string& diff, char mark, node text) {
  for (const auto line : lines_of(text.text()))
    diff.append(1, mark).append(line).append(1, '\n');
}

std::vector<node> changes_in(node input) {
  auto changes = input.first_of({"edits", "replacements"}).items();
  changes.push_back(input);
  return changes;
}

std::string diff_of(node input) {
  std::string diff;
  for (const auto& change : changes_in(input)) {
    add_marked_lines(
        diff, '-',
        change.first_of({"old_string", "old_str", "oldString", "oldText", "old_text", "before"}));
    add_marked_lines(diff, '+',
                     change.first_of({"new_string", "new_str", "newString", "content", "contents",
                                      "file_text", "new_source", "code_edit", "code", "newCode",
                                      "newText", "new_text", "after"}));
  }
  return diff;
}

void add_path(event& call, std::string_view path) {
  if (call.paths.size() < limits::paths_of_a_call)
    add_once(call.paths, path);
}

}  // namespace

event describe_patch(std::string_view tool, std::string_view patch) {
  event call{.role = event_role::tool_use,
             .content = std::string{patch},
             .tool = std::string{tool},
             .action = tool_action::edit};
  for (const auto line : lines_of(patch))
    for (const std::string_view header :
         {"*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "})
      if (line.starts_with(header))
        add_path(call, trim(line.substr(header.size())));
  return call;
}

tool_action action_of(std::string_view tool) {
  static const auto actions = [] {
    std::map<std::string_view, tool_action> by_tool;
    for (const auto line : config::embedded_lines("capture/tools.txt")) {
      const auto words = split(line);
      for (std::size_t n = 1; n < words.size(); ++n)
        by_tool[words[n]] = from_name<tool_action>(words[0]).value();
    }
    return by_tool;
  }();
  const auto found = actions.find(lower(tool));
  return found == actions.end() ? tool_action::other : found->second;
}

event describe_call(std::string_view tool, node input) {
  event call{.role = event_role::tool_use, .tool = std::string{tool}, .action = action_of(tool)};
  const auto command = input.first_of({"command", "cmd"});
  const auto words = command.items();
  const auto patch = input.is_text() ? input
                     : words.size() == 2 && words[0].text() == "apply_patch"
                         ? words[1]
                         : input.first_of({"input", "patch", "patchText"});
  if (trim(patch.text()).starts_with(patch_start))
    return describe_patch(tool, patch.text());
  if (call.action == tool_action::shell)
    call.content = call.command = command_line(command);
  if (call.action == tool_action::edit && command.text() == "view")
    call.action = tool_action::read;
  if (call.action == tool_action::edit)
    call.content = diff_of(input);
  if (call.action == tool_action::edit || call.action == tool_action::read) {
    for (const auto& change : changes_in(input))
      add_path(call, change
                         .first_of({"file_path", "filePath", "path", "absolute_path", "target_file",
                                    "notebook_path"})
                         .text());
    for (const auto& path : input["paths"].items())
      add_path(call, path.text());
  }
  if (call.content.empty())
    call.content = input.is_text() ? std::string{input.text()} : input.dump();
  return call;
}

}  // namespace gitmem::capture
