#include <map>

#include "config/embedded.hpp"
#include "frontends/cli/manual.hpp"
#include "frontends/cli/parser/reference.hpp"

namespace gitmem::cli {
namespace {

/// What may follow each command line so far, such as `drafts` or `search --kind`.
std::map<std::string, strings> words_after(const std::vector<command_reference>& commands) {
  std::map<std::string, strings> next;
  const auto add_flags = [&](const std::string& path, const std::vector<flag_reference>& flags) {
    for (const auto& flag : flags)
      for (const auto& name : flag.names) {
        if (!flag.is_argument())
          add_once(next[path], name);
        if (flag.value.empty())
          continue;
        // For a value that is no choice, the list stays empty, and the shell offers files.
        auto& values =
            next[flag.is_argument() ? path : std::string{trim(format("{} {}", path, name))}];
        if (contains(flag.value, "|"))
          for (const auto choice : split(flag.value, "|"))
            add_once(values, choice);
      }
  };
  const auto common = common_flags();
  add_flags("", common);
  for (const auto& [info, flags] : commands) {
    const auto last = info.path.rfind(' ') + 1;  // 0 for a top-level command
    next[std::string{trim(info.path.substr(0, last))}].push_back(info.path.substr(last));
    add_flags(info.path, flags);
    add_flags(info.path, common);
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
