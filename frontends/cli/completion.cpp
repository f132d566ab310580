#include <map>

#include "config/embedded.hpp"
#include "frontends/cli/reference.hpp"

namespace gitmem::cli {
namespace {

/// What may follow each command line so far, such as `drafts` or `search --kind`.
std::map<std::string, strings> words_after(const std::vector<command_reference>& commands) {
  std::map<std::string, strings> next;
  for (auto command : commands) {
    const auto& path = command.info.path;
    const auto last = path.rfind(' ') + 1;  // 0 for a top-level command
    next[std::string{trim(path.substr(0, last))}].push_back(path.substr(last));
    std::ranges::copy(common_flags(), std::back_inserter(command.flags));
    for (const auto& flag : command.flags) {
      const auto choices = contains(flag.value, "|") ? split(flag.value, "|") : split("");
      for (const auto& name : flag.names) {
        if (!flag.is_argument())
          add_once(next[path], name);
        for (const auto choice : choices)
          add_once(next[flag.is_argument() ? path : format("{} {}", path, name)], choice);
      }
    }
  }
  return next;
}

}  // namespace

std::string completion_script(user_shell shell, const std::vector<command_reference>& commands) {
  std::string cases;
  for (const auto& [typed, words] : words_after(commands))
    cases += shell == user_shell::fish
                 ? format("    case '{}'\n      printf '%s\\n' {}\n", typed, join(words, " "))
                 : format("    '{}') printf '%s\\n' {} ;;\n", typed, join(words, " "));
  return replace_all(config::embedded(format("completions/gitmem.{}", name(shell))), "@CASES@\n",
                     cases);
}

}  // namespace gitmem::cli
