#pragma once

#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/requests/notes.hpp"

/// Reads all that was said in one pull request.
namespace gitmem::storage::github {

/// Reads a pull request with its files, reviews and comments. `address` is its URL, or
/// `owner/name#7`.
result<pull_request_snapshot> read_pull_snapshot(std::string_view address, const environment& env);

}  // namespace gitmem::storage::github
