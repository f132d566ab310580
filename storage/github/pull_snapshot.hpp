#pragma once

#include "messages/environment.hpp"
#include "messages/error.hpp"
#include "messages/note_job.hpp"

namespace gitmem::storage::github {

/// Reads a pull request with its files, reviews and comments. `address` is its URL, or
/// `owner/name#7`.
result<pull_request_snapshot> read_pull_snapshot(std::string_view address, const environment& env);

}  // namespace gitmem::storage::github
