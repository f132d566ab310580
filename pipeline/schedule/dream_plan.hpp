#pragma once

#include <deque>

#include "config/workspace.hpp"
#include "messages/requests/dream.hpp"
#include "pipeline/dream/gather/watermarks.hpp"

/// Decides where to dream, and with which inputs.
namespace gitmem::schedule {

/// One try at a dream, and what became known during it.
struct dream_try {
  dream_request request;
  dream::gather::selection wanted;
  std::vector<dream::gather::input> inputs;
  /// The sessions that could not be extracted, by id.
  std::map<std::string, error> unreadable;
  bool leaves_sessions = false;
};

/// Sees to it that no input stops a project from learning.
///
/// A dream takes what is new, a backlog in several tries. If one fails, it is tried without any
/// input, and then with ever smaller parts, until those inputs are known with which it fails. They
/// are set aside.
class dream_plan {
 public:
  dream_plan(const dream_request& request, const workspace& where,
             std::optional<strings> of_turn = {});

  /// Nothing once the dream is over.
  std::optional<dream_try> next();
  void take(const dream_try& tried, result<dream_report> outcome);

  /// The sum of the tries, or the error that no input explains.
  const result<dream_report>& outcome() const { return outcome_; }
  const std::vector<dream::gather::failed_input>& set_aside() const { return set_aside_; }
  /// Keeps what has gone wrong, for later dreams and for `doctor`.
  result<std::vector<changeset>> records() const;

 private:
  bool may_be_an_inputs_fault(const error& cause) const;
  void add(dream_report part);

  dream_request request_;
  const workspace& where_;
  std::optional<strings> of_turn_;
  std::deque<std::optional<strings>> parts_{std::nullopt};
  bool has_begun_ = false;
  result<dream_report> outcome_;
  std::vector<dream::gather::failed_input> set_aside_;
};

/// The projects that have not opted out, and that the one who asks may reach.
strings projects_to_dream(const workspace& from);

struct failed_dream {
  timestamp time;
  std::string reason;
};

/// Nothing if the last dream worked.
std::optional<failed_dream> last_failed_dream(const repo_ref& repo);

}  // namespace gitmem::schedule
