#pragma once

#include "pipeline/recall/applicability.hpp"

namespace gitmem::recall {

/// Whether a command line runs what a guard names. Plain words match a command that has them all,
/// behind any `cd`, pipe or wrapper; other patterns are tried as a glob and as a regular
/// expression.
bool guard_matches(const std::string& pattern, std::string_view command_line);

/// The rules whose guards refuse the cue's command. A guard must hold every time, so the fact files
/// of a repo are read directly unless its index is among the `current` ones.
std::vector<remark> refusing_rules(const cue& asked, const workspace& where, text::indexes current);

}  // namespace gitmem::recall
