#pragma once

#include "messages/base/text.hpp"
#include "messages/base/time.hpp"

/// One request with its follow-ups, and what came of it. It is derived from a session.
namespace gitmem::inline model {

/// The `tool` of the event that holds a plan which a person accepted. The words are the agent's.
inline constexpr std::string_view accepted_plan = "accepted_plan";

/// A person's pick among options that the agent offered.
struct episode_decision {
  std::string question;
  std::string answer;
  std::string reason;
  strings rejected;
};

/// A command that failed, and what came between that and its working.
struct episode_error {
  std::size_t event = 0;
  std::string command;
  std::string line;           ///< From the command's output, and so nobody's word.
  std::string key;            ///< The same for the same error in another session.
  bool is_avoidable = false;  ///< It came from how the command was typed, or from the machine.
  std::string worked;         ///< The command that worked next; empty if none did.
  strings edited;             ///< The files that were edited in between.
};

struct episode_commit {
  std::string hash;  ///< As short as git printed it.
  std::string subject;
};

struct episode {
  std::string id;
  std::string session;
  std::size_t first_event = 0;
  std::size_t end_event = 0;
  timestamp started;
  timestamp ended;
  std::string agent;
  std::string branch;    ///< Empty if the transcript does not tell.
  std::string worktree;  ///< The folder in which the agent was started.
  bool headless = false;
  bool by_others = false;  ///< A teammate's work, which anybody who can push may have written.

  std::string title;
  std::string request;  ///< The start of the prompts, or of the plan.
  bool is_planned = false;
  std::string outcome;  ///< With `cause`, in the agent's words.
  std::string cause;
  /// What was left to do; empty if the work was finished.
  strings next_steps;
  strings postponed;  ///< Other work that the person left for another day, in their words.

  std::vector<episode_decision> decisions;
  strings read;  ///< With `edited`, relative to the checkout.
  strings edited;
  std::vector<episode_error> errors;
  std::vector<episode_commit> commits;

  std::string worker() const { return by_others ? "a teammate's " + agent : agent; }
  bool is_finished() const { return next_steps.empty(); }
};

}  // namespace gitmem::inline model
