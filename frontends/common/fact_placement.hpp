#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/base/error.hpp"
#include "messages/requests/edit.hpp"
#include "messages/requests/review.hpp"

/// Turns where somebody wants a fact to hold into the scope of a request.
namespace gitmem::inline common {

enum class saved_for { project, private_use, user, work_in_progress, machine, tool, folder, file };
constexpr auto names_of(saved_for) {
  return names("project", "private", "user", "wip", "machine", "tool", "folder", "file");
}

/// Where somebody wants a fact to hold.
struct wanted_place {
  std::optional<saved_for> scope;
  std::string path;  ///< By default `folder` is the current one.
  std::string tool;  ///< By default `tool` is the request's client.
};

/// Sets the request's scope, target and tags. A path or a tool alone implies its scope.
result<void> place_request(remember_request& request, const wanted_place& wanted,
                           const fs::path& cwd);

}  // namespace gitmem::inline common
