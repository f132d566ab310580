#pragma once

#include <map>
#include <string>
#include <string_view>

/// The environment variables that a job carries with it.
namespace gitmem::inline base {

/// The few variables that a job takes along, so that it runs the same in any process.
struct environment {
  std::map<std::string, std::string, std::less<>> variables;

  /// Empty if the variable is not set.
  std::string_view operator[](std::string_view name) const {
    const auto found = variables.find(name);
    return found == variables.end() ? std::string_view{} : found->second;
  }
};

}  // namespace gitmem::inline base
