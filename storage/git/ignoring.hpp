#pragma once

#include "messages/base/environment.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline git {

/// Before private text is written to a file that may lie in a checkout: has git ignore it on this
/// machine. Refuses a file that git tracks.
result<void> keep_out_of_git(const fs::path& file, const environment& env);

}  // namespace gitmem::storage::inline git
