#pragma once

#include <functional>

#include "pipeline/capture/capture.hpp"
#include "pipeline/capture/credential_files.hpp"
#include "pipeline/capture/document.hpp"
#include "pipeline/capture/scrubber.hpp"

namespace gitmem::capture {

/// What must outlast one read of a growing transcript.
struct reading_state {
  /// The tool of each call that has no result yet, by the call's id.
  std::map<std::string, std::string, std::less<>> open_calls;
  /// The call that started each command that is still running, by the agent's number for it.
  std::map<std::string, std::string, std::less<>> running;
  /// The number of the command that a call waits for, by that call's id.
  std::map<std::string, std::string, std::less<>> waiting;
  credential_calls at_credentials;
  skipped_records skipped;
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
  recorder(const transcript& source, reading_state& state, scrubber& scrub,
           std::function<void(event)> sink);

  /// What follows happened at this time, if one is given.
  void at(std::optional<timestamp> time);
  /// What follows is a subagent's work, whose "user" is the agent that started it.
  void in_sidechain(bool inside);

  /// One block of a message with the role `user`. It is dropped unless a person typed it.
  void user(std::string_view text);
  void assistant(std::string_view text);
  void call(std::string_view id, std::string_view tool, node input);
  void call(event described);
  /// A call that only waits for a running command. Its result counts as that command's.
  void wait(std::string_view id, std::string_view command_number);
  void result(std::string_view id, outcome ended);
  /// A block of a message that the reader does not take. Media is kept, and the rest skipped.
  void attachment(node block);
  /// A record that the reader does not take; an empty type means a broken one.
  void skip(std::string_view type);

  /// The tool of a call whose result has not been recorded yet.
  std::string tool_of(std::string_view id) const;
  /// Content that is text, or a list of blocks of text and media.
  std::string text_of(node content);

 private:
  std::string media_of(node block);
  void emit(event item);

  agent tool_;
  std::string cwd_;
  bool is_subagent_;
  bool sidechain_;
  timestamp time_;
  reading_state& state_;
  scrubber& scrub_;
  std::function<void(event)> sink_;
};

}  // namespace gitmem::capture
