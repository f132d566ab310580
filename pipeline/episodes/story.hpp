#pragma once

#include <vector>

#include "messages/model/fact.hpp"
#include "messages/model/session.hpp"
#include "pipeline/scorer/features.hpp"
#include "pipeline/shell/command.hpp"
#include "pipeline/text/clauses.hpp"

namespace gitmem::episodes {

/// A person's message and all that the agent did about it.
struct turn {
  std::size_t event = 0;  ///< Of the message.
  std::size_t end = 0;    ///< Of the next one.
  std::string_view prompt;
  std::vector<text::message_part> said;
  std::vector<text::sentence> replies;
  std::size_t first_tool_call = std::string::npos;
  bool edits = false;
  bool objects = false;     ///< The message takes the agent to task for what it did or proposed.
  bool interrupts = false;  ///< It came in the middle of the agent's tool calls.
  bool is_brief = false;    ///< A long or machine-written order for one job.
  bool is_plan = false;     ///< The message is the agent's own plan, which the person accepted.
  strings written_down;     ///< The terms that the agent then added to its instruction files.
};

/// A shell call and what came of it.
struct run {
  std::size_t event = 0;
  /// Each `directory` is relative to the checkout, or starts with `/` if it lies outside.
  std::vector<shell::command> commands;
  std::string_view output;
  bool failed = false;
  bool worked = false;  ///< Neither holds where the client did not record the outcome.
};

/// A file as the agent saw it.
struct file_view {
  std::size_t event = 0;
  std::string path;  ///< Relative to the checkout.
  std::string_view content;
};

/// A session by its structure: who spoke, what ran, what was read and what changed. It points into
/// the session, which must outlive it.
struct story {
  const session& source;
  fs::path checkout;
  std::vector<turn> turns;
  std::vector<run> runs;
  std::vector<file_view> views;
  std::vector<std::size_t> edits;  ///< The events that changed a file, in order.

  const turn& turn_at(std::size_t event) const;
  const turn* before(const turn& current) const;
  const turn* after(const turn& current) const;
  std::span<const run> runs_of(const turn& current) const;
  bool edited_between(std::size_t first, std::size_t last) const;
  /// Relative to the checkout, in the order of their first edit between these events.
  strings files_edited(std::size_t first, std::size_t end) const;
  /// A session from another worktree or machine has its own checkout, where it ran.
  std::optional<std::string> in_checkout(const fs::path& path) const;
  /// What the scorer is told of the surroundings of some words of a statement.
  scorer::context context_of(const text::passage& words, const text::message_part& said,
                             const turn& current) const;
  evidence evidence_at(std::size_t event) const;
};

story read_story(const session& source, const fs::path& checkout);

/// "Sorry, I meant 5434" moves the statement that it corrects into the later turn, with that value.
void apply_amendment(turn& earlier, turn& later);

}  // namespace gitmem::episodes
