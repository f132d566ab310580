#pragma once

#include <functional>

#include "config/workspace.hpp"
#include "frontends/invocation/output.hpp"
#include "messages/requests/job.hpp"
#include "storage/index/memory.hpp"

/// How every front end reads memory and sends jobs.
namespace gitmem::inline invocation {

/// Gets a job done. The thin program's runner hands its whole command line to the engine instead.
using job_runner = std::function<result<any_report>(const job&, const progress_sink&)>;

/// A workspace whose indexes are up to date, for commands that read.
struct reading {
  workspace where;
  storage::memory memory;
};

/// What a command, an MCP call or a request of the viewer has at hand. Its reads and jobs go
/// through this, which keeps an agent out of projects that are sealed or have opted out.
class context {
 public:
  context(fs::path directory, bool as_json, job_runner engine);

  fs::path cwd;
  bool wants_json;
  environment env;
  origin asked_by;
  output out;
  /// For a command that has printed its result and must still exit with 1.
  bool failed = false;
  /// What its jobs had to say beside their reports, such as that a write awaits review.
  strings notices;
  /// The workspace of `cwd`, if the caller has just found it. It serves until a job has run.
  std::optional<workspace> found;

  /// Whether a script is reading, for a command whose shape in a pipe is JSON.
  bool prints_json() const { return wants_json || !out.is_terminal(); }

  config::home home() const { return config::home::of(env); }
  /// For a command that needs no index.
  result<workspace> find_workspace() const { return config::find_workspace(env, cwd); }

  /// Whether the asker may act in that folder from `cwd`.
  result<void> may_reach(const fs::path& folder) const;
  /// Acts in another folder from now on, if the asker may.
  result<void> move_to(fs::path folder);
  /// The same for the folder of a project, by its name.
  result<void> move_to_project(std::string_view name);

  /// Runs a job, for another directory if one is given, and shows its progress.
  template <class Request>
  result<typename Request::report> submit(Request request, const fs::path& directory = {}) {
    GITMEM_TRY(const auto report, run(std::move(request), directory));
    return *report.template as<typename Request::report>();
  }

  /// For a command that shows what memory holds. A pattern or a secret may be newer than that text,
  /// and people type into the files.
  void redact_output();

  /// Has the engine catch the indexes up first, if they are behind.
  result<reading> read();

  /// Calls a function that opens the indexes itself, and once more after a repair if it met damage.
  template <class Reader>
  auto read_with(Reader reader) -> std::invoke_result_t<Reader, const workspace&> {
    for (bool is_retry = false;; is_retry = true) {
      GITMEM_TRY(const auto current, read());
      if (auto outcome = reader(current.where);
          outcome || outcome.error().code != errc::damaged || is_retry)
        return outcome;
    }
  }

  /// For a command that serves others, and so makes contexts of its own.
  const job_runner& engine() const { return engine_; }

 private:
  result<any_report> run(any_request request, const fs::path& directory);

  job_runner engine_;
};

}  // namespace gitmem::inline invocation
