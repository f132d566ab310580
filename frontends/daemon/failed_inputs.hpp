#pragma once

#include "config/paths.hpp"
#include "messages/base/error.hpp"
#include "messages/base/time.hpp"

namespace gitmem::daemon {

/// A transcript that the daemon has stopped trying, for a day, because it kept failing.
struct set_aside_input {
  fs::path input;
  std::string reason;
  timestamp since;
};

std::vector<set_aside_input> set_aside_inputs(const config::home& home);
result<void> set_aside(const set_aside_input& failing, const config::home& home);
/// Takes the inputs that name this session off the list.
result<void> strike_set_aside(std::string_view session, const config::home& home);

}  // namespace gitmem::daemon
