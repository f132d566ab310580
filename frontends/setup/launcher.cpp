#include "frontends/setup/launcher.hpp"

#include <re2/re2.h>

#include "config/paths.hpp"
#include "storage/os/process.hpp"

namespace gitmem::setup {
namespace {

std::string shell_word(const std::string& word) {
  static const RE2 harmless{R"([\w/.,:@+-]+)"};
  return RE2::FullMatch(word, harmless) ? word : "'" + replace_all(word, "'", R"('\'')") + "'";
}

/// A link on `PATH` outlasts an upgrade, which the file behind it may not.
fs::path lasting_path(const environment& env) {
  auto program = storage::own_program().replace_filename("gitmem");
  for (const auto folder : split(env["PATH"], ":"))
    if (std::error_code missing;
        folder.starts_with('/') && fs::equivalent(fs::path{folder} / "gitmem", program, missing))
      return fs::path{folder} / "gitmem";
  return program;
}

}  // namespace

launcher launcher::of_this_program(const environment& env) {
  launcher own{.words = {lasting_path(env)}};
  own.shell_command = shell_word(own.words.front());
  if (const auto root = config::home::of(env).root; root != fs::path{env["HOME"]} / ".umx") {
    own.home = root;
    own.shell_command.insert(0, "UMX_HOME=" + shell_word(own.home) + ' ');
  }
  return own;
}

launcher launcher::typed(const std::string& command) {
  const auto words = split(command);
  return {.words = {words.begin(), words.end()},
          .shell_command = std::string{trim(command)},
          .is_typed = true};
}

launcher launcher::packaged() {
  return {.words = {"gitmem"}, .shell_command = "gitmem", .is_packaged = true};
}

std::string launcher::call_or(std::string_view arguments, std::string_view otherwise) const {
  // An agent in a desktop program has no shell's `PATH`.
  return format(R"(export PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin"; )"
                "command -v {0} >/dev/null && exec {0} {1}; {2}",
                shell_command, arguments, otherwise);
}

std::string launcher::harmless_call(std::string_view arguments) const {
  if (is_typed)
    return format("{} {} 2>/dev/null || true", shell_command, arguments);
  // `exec` spares each hook the fork that `|| true` costs. Some agents use the login shell, and
  // fish passes no `NAME=VALUE` on to an `exec`.
  return format("[ -x {0} ] || exit 0; {1}exec {0} {2}", shell_word(words.front()),
                home.empty() ? "" : format("export UMX_HOME={}; ", shell_word(home)), arguments);
}

bool is_own_program(std::string_view path) {
  return contains({"gitmem", "umx", "aip-mem"}, fs::path{trim(path, "'\"")}.filename().string());
}

}  // namespace gitmem::setup
