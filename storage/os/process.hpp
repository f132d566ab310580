#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// Runs other programs.
namespace gitmem::storage::inline os {

/// Another program to run. No shell is involved.
struct program_call {
  strings arguments;  ///< The first is the program, looked up on `PATH`.
  fs::path cwd;
  std::optional<environment> env;  ///< Replaces this process's whole environment.
  std::string input;
  std::chrono::milliseconds timeout = std::chrono::seconds{60};
  /// With this, the program runs away from the terminal, and is killed with all that it started
  /// once the answer is yes or its time is up.
  std::function<bool()> is_cancelled;
};

struct program_result {
  int exit_code = 0;  ///< 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

/// Fails if the program cannot be started or outlasts its timeout, which kills it.
result<program_result> run_program(const program_call& call);

/// The output of a reading command of git's in a user's folder. Nothing where it fails, as it does
/// outside a repository or without git.
std::optional<std::string> ask_git(strings arguments, const fs::path& folder,
                                   const environment& env);

/// Starts the program in a session of its own, with its output discarded, and does not wait.
result<void> start_detached(const program_call& call);

/// Replaces this process, and so returns only why it could not.
error become_program(const strings& arguments, const fs::path& cwd);

/// The file of the running program.
fs::path own_program();

bool is_on_path(std::string_view program, const environment& env);

}  // namespace gitmem::storage::inline os
