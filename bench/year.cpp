// What a year of sessions costs those who use the memory, against a month of them.

#include <algorithm>
#include <future>

#include "bench/requests.hpp"
#include "bench/transcripts.hpp"

namespace gitmem::bench {
namespace {

using namespace std::chrono_literals;

constexpr int sessions_a_day = 10;
constexpr int turns_a_session = 6;
constexpr std::size_t bytes_a_turn = 150'000;

result<void> write_history(const machine& box, int days) {
  GITMEM_CHECK(box.run({"git", "init", "-q"}));
  GITMEM_CHECK(box.run({"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com",
                        "commit", "-q", "--allow-empty", "-m", "Start"}));
  GITMEM_CHECK(add_work(box, box.project.filename(), 0));
  for (int n = 0; n < days * sessions_a_day; ++n) {
    transcript session{box, box.project, format("svc{}", n),
                       now() - std::chrono::days{days - (n / sessions_a_day)}};
    GITMEM_CHECK(n % sessions_a_day == 0 ? session.add_rule(bytes_a_turn)
                                         : session.add_turn(bytes_a_turn));
    for (int turn = 1; turn < turns_a_session; ++turn)
      GITMEM_CHECK(session.add_turn(bytes_a_turn));
  }
  return {};
}

/// Returns the longest that a turn waited until its rule was said, while the command ran.
result<seconds> run_beside_turns(const machine& box, const strings& command) {
  auto running = std::async(std::launch::async, [&] { return box.gitmem(command); });
  seconds longest{};
  while (running.wait_for(3s) == std::future_status::timeout) {
    GITMEM_TRY(const auto waited, time_to_recall(box));
    longest = std::max(longest, waited);
  }
  GITMEM_CHECK(running.get());
  return longest;
}

result<std::vector<row>> compare_hooks(const machine& month, const machine& year) {
  constexpr std::size_t rounds = 40;
  const auto command = json::object({{"command", "make test"}});
  std::vector<row> rows;
  for (const auto* event : {"user-prompt-submit", "session-start", "pre-tool-use"}) {
    std::map<const machine*, std::vector<seconds>> times;
    for (const auto& words : sentences(rounds))
      for (const auto* box : {&month, &year}) {
        GITMEM_TRY(const auto done, box->hook(event, {{"prompt", words},
                                                      {"source", "startup"},
                                                      {"tool_name", "Bash"},
                                                      {"tool_input", command}}));
        times[box].push_back(done.wall);
      }
    rows.push_back({event, median(times[&year]), "in a month's home", median(times[&month])});
  }
  return rows;
}

result<std::vector<row>> time_chores(const machine& box) {
  constexpr seconds quick{150ms};
  GITMEM_CHECK(box.gitmem({"setup", "--yes"}));
  GITMEM_TRY(const auto setup, box.gitmem({"setup", "--yes"}));
  GITMEM_TRY(const auto doctor, box.gitmem({"doctor"}));
  GITMEM_CHECK(box.hook_and_its_work("session-start", {{"source", "startup"}}));
  GITMEM_TRY(const auto start, box.hook_and_its_work("session-start", {{"source", "startup"}}));
  GITMEM_TRY(const auto file, write_transcript(box, box.project, "regretted", 20'000));
  GITMEM_CHECK(box.hook_and_its_work("stop", {{"transcript_path", file.string()}}));
  GITMEM_TRY(const auto purge, box.gitmem({"purge", "--session", "regretted"}));
  return std::vector<row>{{"setup with nothing new", setup.cpu, "a limit", quick, 1},
                          {"doctor", doctor.cpu, "its target", quick},
                          {"a session start's background work", start.cpu, "its target", quick},
                          {"purge of a small, recent session", purge.cpu, "its target", 2s}};
}

}  // namespace

result<std::vector<row>> year() {
  const machine month;
  const machine year;
  GITMEM_CHECK(write_history(month, 30));
  GITMEM_CHECK(write_history(year, 370));
  GITMEM_CHECK(month.gitmem({"setup", "--yes"}));
  GITMEM_TRY(const auto in_setup, run_beside_turns(year, {"setup", "--yes"}));
  GITMEM_TRY(const auto in_archiving, run_beside_turns(year, {"archive-sessions"}));
  GITMEM_CHECK(year.hook_and_its_work("session-start", {{"source", "startup"}}));
  std::vector<row> rows{{"a turn during setup, until its fact is said", in_setup, "its target", 2s},
                        {"the same during the first archiving", in_archiving, "its target", 2s},
                        {"the home", megabytes(size_of(year.root / "home/.umx")), "its transcripts",
                         megabytes(size_of(year.root / "home/.claude"))}};
  GITMEM_TRY(auto chores, time_chores(year));
  append_all(rows, std::move(chores));
  GITMEM_CHECK(compare_requests(month, year));
  GITMEM_TRY(auto hooks, compare_hooks(month, year));
  append_all(rows, std::move(hooks));
  return rows;
}

}  // namespace gitmem::bench
