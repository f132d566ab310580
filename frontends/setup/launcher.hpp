#pragma once

#include "messages/base/environment.hpp"
#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// How another program is to start gitmem.
namespace gitmem::setup {

/// How an agent is to start gitmem.
struct launcher {
  strings words;     ///< The program, with any arguments that go before gitmem's own.
  std::string home;  ///< `UMX_HOME`, unless it is the default. Agents do not all pass it on.
  std::string shell_command;
  bool is_typed = false;
  bool is_packaged = false;

  /// What a plugin says where the program is missing. It stands in single quotes in a shell line.
  static constexpr std::string_view how_to_install =
      "The gitmem plugin needs the gitmem program, which is not on the PATH. Get it from the "
      "releases of the repository that this plugin came from, or run ./run install in a clone of "
      "it. Then start a new session.";

  /// This installation by its full path, since agents in a desktop program have no shell's `PATH`.
  static launcher of_this_program(const environment& env);
  /// What a person typed after `--command`.
  static launcher typed(const std::string& command);
  /// For a plugin, which cannot know where gitmem is installed.
  static launcher packaged();

  /// A shell line that becomes gitmem if it finds it, and else runs `otherwise`.
  std::string call_or(std::string_view arguments, std::string_view otherwise) const;
  /// A shell line that succeeds in silence once gitmem is uninstalled. At the shell's "not found",
  /// Gemini would refuse every prompt, and Copilot every tool.
  std::string harmless_call(std::string_view arguments) const;
};

/// Whether the last part of this path is one of the names under which gitmem is installed.
bool is_own_program(std::string_view path);

}  // namespace gitmem::setup
