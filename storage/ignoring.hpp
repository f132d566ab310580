#pragma once

#include "messages/environment.hpp"
#include "storage/files.hpp"

namespace gitmem::storage {

/// Before private text is written to a file that may lie in a checkout: has git ignore it on this
/// machine. Refuses a file that git tracks.
result<void> keep_out_of_git(const fs::path& file, const environment& env);

}  // namespace gitmem::storage
