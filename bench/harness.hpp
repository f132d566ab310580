#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "config/json.hpp"
#include "storage/os/process.hpp"

namespace gitmem::bench {

using seconds = std::chrono::duration<double>;

struct timed_run {
  seconds wall{};
  std::string out;
  seconds cpu{};
  double bytes_written = 0;
};

/// A time or a size.
struct amount {
  template <class Count, class Unit>
  amount(std::chrono::duration<Count, Unit> time) : value{1000 * seconds{time}.count()} {}
  amount(double count, std::string_view of) : value{count}, unit{of} {}

  double value = 0;
  std::string_view unit = "ms";
};

inline amount megabytes(double bytes) {
  return {bytes / 1e6, "MB"};
}
/// The bytes of all files in a folder.
double size_of(const fs::path& folder);

/// One line of the report: a figure of ours beside what it is measured against.
struct row {
  std::string work;
  amount ours;
  std::string baseline;
  amount theirs;
  std::optional<double> bar;  ///< A higher ratio fails the run.
};

using benchmark = std::function<result<std::vector<row>>()>;

/// A throw-away home with one project, in which whole processes are timed.
class machine {
 public:
  machine();
  machine(const machine&) = delete;
  machine& operator=(const machine&) = delete;
  ~machine();

  fs::path root;
  fs::path project = root / "code/big";
  fs::path memory = root / "home/.umx/projects/big";
  environment env;

  /// Fails unless the program exits with 0.
  result<timed_run> run(const strings& command, const std::string& input = {}) const;
  result<timed_run> gitmem(strings arguments, const std::string& input = {}) const;
  /// A Claude Code hook, in a session of its own.
  result<timed_run> hook(const std::string& event, json::members fields) const;

  /// The same, with the cost of the work that it leaves to the background. No daemon may run.
  result<timed_run> hook_and_its_work(const std::string& event, const json::members& fields) const;

  /// Creates the project, and puts these facts into its memory as a `git pull` would.
  result<void> seed(const strings& facts) const;
  /// Has the `sqlite3` shell build a bare FTS5 table `f` of the texts.
  result<timed_run> build_bare_index(const strings& texts) const;
  result<timed_run> query_bare_index(std::string_view words) const;
};

/// Distinct lines of made-up words that are as unevenly frequent as those of prose. The same on
/// every run, and a shorter list is the start of a longer one.
strings sentences(std::size_t count);

/// Prints a line of the report that is no row.
void say(const std::string& line);

seconds median(std::vector<seconds> times);

// Listed in main.cpp.
result<std::vector<row>> hooks();
result<std::vector<row>> projects();
result<std::vector<row>> search();
result<std::vector<row>> vectors();
/// Downloads two models and needs sentence-transformers, and so runs only when it is named.
result<std::vector<row>> encoding();
result<std::vector<row>> capture();
result<std::vector<row>> dream();
result<std::vector<row>> parallel();
result<std::vector<row>> daemon();
result<std::vector<row>> viewer();
result<std::vector<row>> tui();
result<std::vector<row>> history();
result<std::vector<row>> growth();
result<std::vector<row>> year();
/// Takes ten minutes, and so runs only when it is named.
result<std::vector<row>> soak();

}  // namespace gitmem::bench
