#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "frontends/cli/parser/options.hpp"
#include "frontends/invocation/context.hpp"

/// What a command is, and the table of all of them.
namespace gitmem::cli {

/// The parts of the top-level help.
enum class command_group {
  daily,
  review,
  curating,
  continuity,
  history,
  capture,
  agents,
  teams,
  store
};

class command {
 public:
  virtual ~command() = default;

  /// `--cwd`, `--json` and `--help` are added to every command.
  virtual void declare(options& /*flags*/) {}
  virtual result<void> run(context& here) = 0;
  /// Whether `--cwd` is where it starts, as when a client starts a server for its workspace, and
  /// not a folder that the asker reaches into.
  virtual bool starts_in_given_folder() const { return false; }
};

/// Commands that differ only in a name, and share one entry in the manual.
struct command_family {
  std::string pattern;  ///< Such as `shim TOOL`.
  std::string summary;
};

struct command_info {
  std::string path;  ///< Such as `drafts accept`. A parent needs a row of its own, and comes first.
  command_group group = command_group::store;
  std::string summary;
  std::string example;
  std::optional<command_family> family;
};

struct command_entry {
  command_info info;
  /// Empty for a parent that only holds other commands.
  std::function<std::unique_ptr<command>()> make;
};

struct command_table {
  std::vector<command_entry> entries;

  template <class Command, class... Args>
  void add(command_info info, Args... arguments) {
    entries.push_back({std::move(info), [=] { return std::make_unique<Command>(arguments...); }});
  }

  void add_parent(command_info info) { entries.push_back({std::move(info), {}}); }
};

/// Parses the arguments, runs the command that they name, and returns the exit code.
int run_command_line(const command_table& table, const strings& arguments,
                     const job_runner& engine);

}  // namespace gitmem::cli
