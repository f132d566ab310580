#include "frontends/hooks/safety_net.hpp"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "config/limits.hpp"

namespace gitmem::hooks {
namespace {

constexpr int longest_pause_ms = 1000;

/// Prepared beforehand, since a signal handler may not allocate.
struct last_words {
  std::string file;
  std::string crashed;
  std::string late;
};
const last_words* prepared = nullptr;

extern "C" void leave(int signal) {
  const auto& line = signal == SIGALRM ? prepared->late : prepared->crashed;
  const int log = ::open(prepared->file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  std::ignore = ::write(log, line.data(), line.size());
  ::_exit(0);
}

extern "C" void carry_on(int /*signal*/) {}

void handle(std::initializer_list<int> signals, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  sigfillset(&action.sa_mask);
  for (const int signal : signals)
    ::sigaction(signal, &action, nullptr);
}

}  // namespace

void exit_quietly_on_trouble(const hook_log& log, const hook_failure& about) {
  const auto line = [&](std::string message) {
    return encode({about.time, about.client, about.event, std::move(message)});
  };
  // Never destroyed: a signal may come while the process exits.
  prepared =
      new last_words{log.failures_file(), line("the hook crashed"),
                     line(format("the hook gave up after {} seconds", limits::hook_seconds))};

  static std::array<char, 64 << 10> spare_stack;  // for a stack overflow
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  ::sigaltstack(&stack, nullptr);
  handle({SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM}, leave);
  // A handler, unlike SIG_IGN, is not passed on to the engine that the hook may start.
  handle({SIGPIPE, SIGXFSZ}, carry_on);
  ::alarm(limits::hook_seconds);
}

result<std::string> read_standard_input(std::size_t limit) {
  std::string content;
  std::array<char, 64 << 10> chunk;
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; ::poll(&input, 1, longest_pause_ms) > 0;) {
    const auto count = ::read(STDIN_FILENO, chunk.data(), chunk.size());
    if (count <= 0)
      break;
    content.append(chunk.data(), static_cast<std::size_t>(count));
    if (content.size() > limit)
      return fail(errc::invalid, "the payload is larger than the limit of {} MB", limit >> 20);
  }
  return content;
}

}  // namespace gitmem::hooks
