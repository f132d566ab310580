#include "storage/os/process.hpp"

#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config/limits.hpp"
#include "storage/os/system.hpp"

namespace gitmem::storage::inline os {
namespace {

/// Files without a name stand in for pipes: they never fill up, so neither side can block the
/// other.
result<descriptor> unnamed_file(std::string_view content = {}) {
  auto file = system::anonymous_file();
  if (!file)
    return system_failure("create", "a buffer");
  GITMEM_CHECK(write_all(file, content, "a buffer"));
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

result<std::string> contents(const descriptor& file) {
  ::lseek(file.get(), 0, SEEK_SET);
  return read_all(file.get(), "a program's output", limits::whole_file);
}

std::vector<char*> as_argv(const strings& words) {
  std::vector<char*> argv;
  for (const auto& word : words)
    argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

/// `posix_spawnp` searches this process's `PATH`, and a daemon's may be older than its job's.
result<std::string> program_of(const program_call& call) {
  const auto& program = call.arguments.at(0);
  if (!call.env || (*call.env)["PATH"].empty() || contains(program, "/"))
    return program;
  for (const auto folder : split((*call.env)["PATH"], ":"))
    if (const auto file = fs::path{folder} / program;
        file.is_absolute() && stamp_of(file) && ::access(file.c_str(), X_OK) == 0)
      return file.string();
  errno = ENOENT;
  return system_failure("run", program);
}

result<pid_t> spawn(const program_call& call, const descriptor& out, const descriptor& err,
                    int flags) {
  GITMEM_TRY(const auto program, program_of(call));
  GITMEM_TRY(const auto in, unnamed_file(call.input));
  strings variables;
  if (call.env)
    for (const auto& [key, value] : call.env->variables)
      variables.push_back(format("{}={}", key, value));

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, in.get(), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, out.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, err.get(), STDERR_FILENO);
  // A client waits until every copy of its pipes is closed, also those that it leaked to us.
  flags |= system::close_other_descriptors(actions);
  if (!call.cwd.empty())
    ::posix_spawn_file_actions_addchdir_np(&actions, call.cwd.c_str());
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setflags(&attributes, static_cast<short>(flags | POSIX_SPAWN_SETSIGMASK));

  pid_t child = 0;
  const int problem =
      ::posix_spawnp(&child, program.c_str(), &actions, &attributes, as_argv(call.arguments).data(),
                     call.env ? as_argv(variables).data() : config::process_variables());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (problem == 0)
    return child;
  errno = problem;
  return system_failure("run", call.arguments.front());
}

/// False once the call's time is up, or it is cancelled. A signal only cuts one wait short.
bool ends_in_time(pid_t child, const program_call& call) {
  constexpr std::chrono::milliseconds between_checks{100};
  const auto deadline = std::chrono::steady_clock::now() + call.timeout;
  while (std::chrono::steady_clock::now() < deadline && !(call.is_cancelled && call.is_cancelled()))
    if (system::ends_within(child, between_checks))
      return true;
  return false;
}

}  // namespace

result<program_result> run_program(const program_call& call) {
  GITMEM_TRY(const auto out, unnamed_file());
  GITMEM_TRY(const auto err, unnamed_file());
  GITMEM_TRY(const auto child, spawn(call, out, err, call.is_cancelled ? POSIX_SPAWN_SETSID : 0));
  const bool in_time = ends_in_time(child, call);
  if (!in_time)
    ::kill(call.is_cancelled ? -child : child, SIGKILL);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (!in_time && call.is_cancelled && call.is_cancelled())
    return fail(errc::cancelled, "{} was cancelled", call.arguments.front());
  if (!in_time)
    return fail(errc::timeout, "{} did not finish within {} ms", call.arguments.front(),
                call.timeout.count());
  program_result finished{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
  GITMEM_TRY(finished.out, contents(out));
  GITMEM_TRY(finished.err, contents(err));
  return finished;
}

std::optional<std::string> ask_git(strings arguments, const fs::path& folder,
                                   const environment& env) {
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks"});
  auto ran = run_program({.arguments = std::move(arguments), .cwd = folder, .env = env});
  return ran && ran->exit_code == 0 ? std::optional{std::move(ran->out)} : std::nullopt;
}

result<void> start_detached(const program_call& call) {
  GITMEM_TRY(const auto nowhere, open_file("/dev/null", O_WRONLY));
  GITMEM_CHECK(spawn(call, nowhere, nowhere, POSIX_SPAWN_SETSID));
  return {};
}

error become_program(const strings& arguments, const fs::path& cwd) {
  if (::chdir(cwd.c_str()) == 0)
    ::execvp(arguments.front().c_str(), as_argv(arguments).data());
  return system_failure("start", arguments.front()).value();
}

fs::path own_program() {
  return system::own_program();
}

bool is_on_path(std::string_view program, const environment& env) {
  return !env["PATH"].empty() && program_of({.arguments = {std::string{program}}, .env = env});
}

}  // namespace gitmem::storage::inline os
