#include <ctime>
#include <thread>

#include "bench/harness.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {
namespace {

constexpr std::size_t listed_facts = 100'000;
/// Enough to pass the end of what has been read several times.
constexpr std::size_t cursor_moves = 500;
constexpr seconds unnoticed{0.01};

result<std::string> tmux(const machine& box, strings arguments) {
  arguments.insert(arguments.begin(), {"tmux", "-u", "-S", box.root / "tmux"});
  return box.run(arguments).map(&timed_run::out);
}

result<void> await_screen(const machine& box, std::string_view words) {
  for (int tries = 0; tries < 1200; ++tries) {
    GITMEM_TRY(const auto screen, tmux(box, {"capture-pane", "-p"}));
    if (contains(screen, words))
      return {};
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  return fail(errc::timeout, "the TUI never showed '{}'", words);
}

result<seconds> cpu_time_of(pid_t process) {
  clockid_t clock{};
  timespec used{};
  if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &used) != 0)
    return fail(errc::io, "the TUI's processor time cannot be read");
  return seconds{std::chrono::seconds{used.tv_sec} + std::chrono::nanoseconds{used.tv_nsec}};
}

result<std::vector<row>> time_moves(const machine& box) {
  GITMEM_CHECK(await_screen(box, format("{} facts", listed_facts)));
  GITMEM_TRY(const auto process, tmux(box, {"display", "-p", "#{pane_pid}"}));
  GITMEM_TRY(const auto before, cpu_time_of(std::stoi(process)));
  // The help shows once every key before it has been taken.
  GITMEM_CHECK(tmux(box, {"send-keys", "-l", std::string(cursor_moves, 'j') + '?'}));
  GITMEM_CHECK(await_screen(box, "Show these keys"));
  GITMEM_TRY(const auto after, cpu_time_of(std::stoi(process)));
  return std::vector<row>{{"processor time of a cursor move", (after - before) / cursor_moves,
                           "a delay that nobody notices", unnoticed, 1}};
}

}  // namespace

result<std::vector<row>> tui() {
  const machine box;
  GITMEM_CHECK(box.seed(sentences(listed_facts)));
  GITMEM_CHECK(tmux(box, {"-f", "/dev/null", "new-session", "-d", "-x", "160", "-y", "48",
                          storage::own_program().parent_path() / "gitmem", "tui"}));
  auto rows = time_moves(box);
  std::ignore = tmux(box, {"kill-server"});
  return rows;
}

}  // namespace gitmem::bench
