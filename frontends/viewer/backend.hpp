#pragma once

#include <map>
#include <mutex>

#include "frontends/invocation/context.hpp"
#include "frontends/invocation/hybrid.hpp"
#include "frontends/viewer/actions.hpp"
#include "frontends/viewer/dream_watch.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/report/card.hpp"

/// What the page and the terminal interface share.
namespace gitmem::viewer {

struct project_line {
  std::string slug;
  std::optional<std::size_t> facts;  ///< Nothing until its index has been built.
};

/// What became of an action.
struct outcome {
  std::string message;
  std::optional<std::size_t> undo;  ///< The ticket that takes it back, if anything can.
  std::string fact_id;              ///< Of a fact that was added.
  bool failed = false;              ///< For some of several records.
};

/// For what is shown: a secret or a pattern may have been set after the text was stored.
inline redact::redactor redactor_for(const report::source& from) {
  return redact::redactor::for_output(from.where).named_by_user();
}

/// Where the page and the terminal interface read and act. Every write is a job. Any thread may
/// use it.
class backend {
 public:
  static result<std::unique_ptr<backend>> open(const invocation::context& here);

  /// The project in which the command was typed. It may have no memory yet.
  const std::string& first_project() const { return first_project_; }
  std::vector<project_line> projects() const;

  /// Calls `reader(source)` on a project whose indexes are up to date.
  template <class Reader>
  auto read(const std::string& project, Reader reader) const
      -> std::invoke_result_t<Reader, const report::source&> {
    GITMEM_TRY(auto here, context_for(project));
    return here.read_with([&](const workspace& where) {
      return storage::memory::open(where).and_then([&](const storage::memory& memory) {
        const report::source from{memory, where, [&](auto& request, embedded_kind kind) {
                                    std::ignore = add_meaning(request, {kind}, here);
                                  }};
        return reader(from);
      });
    });
  }

  /// Ingests the project's new commits. If that fails, the views show the history as it was.
  void catch_up_history(const std::string& project) const;
  /// The same for the episodes of new sessions.
  void catch_up_episodes(const std::string& project) const;

  /// One ticket takes them all back. It fails only if none could be done.
  result<outcome> perform(const std::string& project, const std::vector<report::action>& wanted);
  /// After a failure the ticket stays good for what is still to be undone. It is `not_found` only
  /// if the ticket is unknown.
  result<outcome> undo(std::size_t ticket);

  pipeline_state pipeline() const { return dreams_.state(); }
  /// Changes whenever the project's facts may have.
  std::string version(const std::string& project) const;

 private:
  struct undo_step {
    std::string project;
    std::string deed;
    std::vector<undoing> parts;
  };

  backend(const invocation::context& here, std::string first_project);

  result<invocation::context> context_for(const std::string& project) const;

  fs::path cwd_;
  config::home home_;
  invocation::job_runner engine_;
  std::string first_project_;
  dream_watch dreams_;

  std::mutex acting_;
  std::map<std::size_t, undo_step> undo_steps_;
  /// Starts at the time, so that a page never holds a ticket of an earlier run that is good in
  /// this.
  std::size_t tickets_ = static_cast<std::size_t>(
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds{1});
};

}  // namespace gitmem::viewer
