#pragma once

#include "config/clients.hpp"
#include "config/json.hpp"
#include "messages/model/cue.hpp"

/// What clients send to a hook, and what they take back.
namespace gitmem::hooks {

using config::client;
using config::hook_event;

/// One call of a hook, whichever client made it.
struct hook_call {
  /// Not always the client that the command line names, since some run others' hooks.
  const client* caller = nullptr;
  bool borrowed = false;  ///< The hook was installed for another client.
  hook_event event = hook_event::session_start;
  fs::path cwd;  ///< Empty if the client names none.
  std::string session;
  std::optional<fs::path> transcript;
  fs::path shell_file;  ///< A script that the client runs in each of its shells, if it names one.
  std::string turn;     ///< Events as JSON lines, from a client that keeps no transcript.
  std::optional<cue> asked;  ///< Nothing at the end of a turn or session.
};

result<hook_call> read_call(const client& named, hook_event event, const json& payload,
                            const environment& env);

/// Whether context in the answer to this call reaches the model.
bool takes_context(const hook_call& call);

/// The hook's output; empty if there is nothing to say. A refusal stops the tool, and a notice is
/// for the person.
std::string render_reply(const hook_call& call, std::string_view context, std::string_view refusal,
                         std::string_view notice = {});

}  // namespace gitmem::hooks
