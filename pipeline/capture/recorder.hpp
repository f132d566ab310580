#pragma once

#include <functional>

#include "pipeline/capture/capture.hpp"
#include "pipeline/capture/credential_files.hpp"
#include "pipeline/capture/document.hpp"
#include "pipeline/capture/event_redaction.hpp"
#include "pipeline/capture/own_output.hpp"
#include "pipeline/capture/prompt_templates.hpp"

/// Takes what a reader finds, and makes events of it.
namespace gitmem::capture {

/// How much of each kind a session's main agent left, by which a change of format shows.
struct tally {
  std::size_t prompts = 0;
  std::size_t replies = 0;
  std::size_t commands = 0;
  std::size_t unknown_calls = 0;  ///< Those that may have run a command that was not understood.
};

/// What must outlast one read of a growing transcript.
struct reading_state {
  /// The tool of each call that has no result yet, by the call's id.
  std::map<std::string, std::string, std::less<>> open_calls;
  /// The call that started each command that is still running, by the agent's number for it.
  std::map<std::string, std::string, std::less<>> running;
  /// The number of the command that a call waits for, by that call's id.
  std::map<std::string, std::string, std::less<>> waiting;
  credential_calls at_credentials;
  withheld_values withheld;
  memory_calls at_memory;
  skipped_records skipped;
  tally held;
};

struct outcome {
  std::string output;
  std::optional<int> exit_code;
  bool failed = false;
  /// The agent's number for the command, if it has not ended yet.
  std::string still_running;
};

/// Takes what a reader finds, applies the rules that hold for every agent, and passes on events
/// that are fit to be stored.
class recorder {
 public:
  recorder(const transcript& source, reading_state& state, event_redactor& scrub,
           std::function<void(event)> sink);

  /// What follows happened at this time, if one is given.
  void at(std::optional<timestamp> time);
  /// What follows is a subagent's work, whose "user" is the agent that started it.
  void in_sidechain(bool inside);

  /// One block of a message with the role `user`. Only what a person typed of it is kept.
  void user(std::string_view text);
  /// The agent's plan, which the person accepted as the request.
  void plan(std::string_view text);
  /// Text that came with a prompt and that nobody typed.
  void attached_text(std::string_view text);
  /// A command that the person ran in the agent's shell, as with a `!` line.
  void typed_command(std::string_view id, std::string_view command);
  void assistant(std::string_view text);
  void call(std::string_view id, std::string_view tool, node input);
  void call(event described);
  /// A script whose calls are logged one by one. It and what it prints are not kept: they would
  /// repeat those calls where no secret can be told from the rest.
  void script(std::string_view id);
  /// A call that only waits for a running command. Its result counts as that command's.
  void wait(std::string_view id, std::string_view command_number);
  void result(std::string_view id, outcome ended);
  /// A block of a message that the reader does not take. Media is kept, and the rest skipped.
  void attachment(node block);
  /// A record that the reader does not take; an empty type means a broken one.
  void skip(std::string_view type);

  /// Whether the text is the body of one of the agent's skills or commands.
  bool is_template(std::string_view text);
  /// The tool of a call whose result has not been recorded yet.
  std::string tool_of(std::string_view id) const;
  /// Content that is text, or a list of blocks of text and media.
  std::string text_of(node content);

 private:
  std::string media_of(node block);
  const prompt_templates& templates();
  void count(const event& item);
  void emit(event item);

  agent tool_;
  std::string cwd_;
  bool is_subagent_;
  bool sidechain_;
  timestamp time_;
  reading_state& state_;
  event_redactor& scrub_;
  std::function<void(event)> sink_;
  std::vector<fs::path> template_folders_;
  std::optional<prompt_templates> templates_;  ///< Read at the first prompt.
};

}  // namespace gitmem::capture
