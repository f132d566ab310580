#pragma once

#include <map>
#include <string>
#include <string_view>

namespace gitmem::govern {

/// The workflows of a memory repository, by their paths in it.
std::map<std::string, std::string_view> workflows();

}  // namespace gitmem::govern
