#pragma once

#include "frontends/cli/parser/options.hpp"
#include "frontends/invocation/context.hpp"
#include "messages/requests/review.hpp"

/// What the commands and tools that save or change facts have in common.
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

/// An id is taken as `--fact ID`, and by itself.
void declare_id(cli::options& flags, std::string& id);

/// The fact's id, or with `--json` the change.
void print_change(const context& here, const fact_change& change);
/// The same, with a remark if the fact was held back or is not as it was typed.
void print_saved(const context& here, const fact_change& change, std::string_view typed);
/// A table of what was kept and retired, or for a script an array.
void show_settlements(const context& here, const std::vector<settlement>& settled);

}  // namespace gitmem::inline common
