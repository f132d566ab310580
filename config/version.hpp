#pragma once

#include <string_view>

/// The version of this release.
namespace gitmem::config {

std::string_view version();

}  // namespace gitmem::config
