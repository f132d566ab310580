#pragma once

#include "messages/base/error.hpp"

/// Shows what a change does to a text.
namespace gitmem::storage::inline git {

/// The hunks of a unified diff; empty if the texts are equal.
result<std::string> unified_diff(std::string_view before, std::string_view after);

}  // namespace gitmem::storage::inline git
