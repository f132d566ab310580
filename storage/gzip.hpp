#pragma once

#include <string>

#include "messages/error.hpp"

namespace gitmem::storage {

/// One gzip member.
std::string gzip(std::string_view bytes);
/// The content of any number of members.
result<std::string> gunzip(std::string_view compressed);

}  // namespace gitmem::storage
