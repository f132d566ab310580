#pragma once

#include "config/paths.hpp"
#include "messages/base/error.hpp"
#include "messages/base/time.hpp"

/// The list of transcripts that keep failing.
namespace gitmem::daemon {

/// A transcript that the daemon has stopped trying, for a day, because it kept failing.
struct failed_input {
  fs::path input;
  std::string reason;
  timestamp since;
};

std::vector<failed_input> failed_inputs(const config::home& home);
result<void> add_failed_input(const failed_input& failing, const config::home& home);
/// Takes the inputs that name this session off the list.
result<void> forget_failed_inputs(std::string_view session, const config::home& home);

}  // namespace gitmem::daemon
