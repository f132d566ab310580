#pragma once

#include "config/registry.hpp"
#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/sync.hpp"

/// A repo's sync is a sequence of steps. Each talks to the remote, or decides on one write.
namespace gitmem::sync {

enum class step {
  connect,  ///< Makes a URL the remote, and ends there.
  link,     ///< Gives a project the remote that another machine has listed.
  commit,   ///< What people have edited.
  fetch,
  merge,
  summarise,  ///< Makes the derived files again.
  inspect,    ///< Makes the commit to push.
  push,
  record,  ///< Takes in what was pushed.
  finish,  ///< Queues what could not be pushed.
  done,
};
constexpr auto names_of(step) {
  return names("connect", "link", "commit", "fetch", "merge", "summarise", "inspect", "push",
               "record", "finish", "done");
}

/// One repo's sync, between two steps.
struct run {
  workspace where;  ///< With the settings of the repo's project.
  repo_kind kind = repo_kind::project;
  sync_request request;
  step next = step::commit;
  repo_sync report;

  std::string new_url;            ///< To connect or link to.
  config::registration expected;  ///< The project that a link is for.
  std::string theirs;             ///< The remote's commit; empty if it has none.
  std::string outgoing;
  bool replaces_remote = false;  ///< Our history was rewritten, and is to take the place of theirs.
  bool has_rewritten = false;
  int setbacks = 0;

  repo_ref repo() const { return where.repo(kind); }
  /// The repos whose indexes the next step reads.
  std::vector<repo_ref> indexes() const;
};

/// The syncs of this kind that a request asks for. The projects' come after the user repo's, which
/// may bring news of them.
result<std::vector<run>> plan(const sync_request& request, repo_kind kind, const workspace& where);
run connecting(const connect_request& request, const workspace& where);

/// Takes the next step. The run in the decision holds once its changesets are written.
result<decision<run>> advance(run current);
/// How a run goes on when a step, or its write, has failed.
run after_failure(run current, const error& cause);

}  // namespace gitmem::sync
