#pragma once

#include "frontends/invocation/context.hpp"
#include "frontends/setup/external_file.hpp"

/// Shows a change to one of the user's files before it is made.
namespace gitmem::cli {

/// Returns whether anything would change.
result<bool> show_file_change(const output& out, const fs::path& file,
                              const setup::rewrite& change);

}  // namespace gitmem::cli
