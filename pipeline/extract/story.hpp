#pragma once

#include <vector>

#include "messages/session.hpp"
#include "pipeline/extract/prose.hpp"
#include "pipeline/shell/command.hpp"

namespace gitmem::extract {

/// One thing that a person said, without its fillers and asides.
struct clause {
  passage words;
  std::string before;  ///< The clause that its first word refers to, if it leans on one.
  std::string after;   ///< The clause that completes it, if one does.
  std::string heading;
  bool for_the_record = false;  ///< Brought in by "FYI" or the like.
  bool listed = false;

  /// As it reads alone.
  std::string quotation() const;
};

/// A person's message and all that the agent did about it.
struct turn {
  std::size_t event = 0;  ///< Of the message.
  std::size_t end = 0;    ///< Of the next one.
  std::string_view prompt;
  std::vector<clause> said;  ///< Without questions, guesses and what was taken back.
  std::vector<sentence> replies;
  std::size_t first_tool_call = std::string::npos;
  bool edits = false;
  bool objects = false;   ///< The message takes the agent to task for what it did or proposed.
  bool is_brief = false;  ///< A long or machine-written order for one job.
};

/// A shell call and what came of it.
struct run {
  std::size_t event = 0;
  std::vector<shell::command> commands;
  std::string_view output;
  bool failed = false;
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
  std::span<const std::size_t> edits_of(const turn& current) const;
  std::span<const run> runs_of(const turn& current) const;
  std::size_t first_tool_call() const;
  bool edited_between(std::size_t first, std::size_t last) const;
};

story read_story(const session& source, const fs::path& checkout);

/// Cuts a person's message into what they state or order.
std::vector<clause> clauses_of(std::string_view message);

/// "Sorry, I meant 5434" moves the clause that it corrects into the later turn, with that value.
void apply_amendment(turn& earlier, turn& later);

}  // namespace gitmem::extract
