#include "frontends/common/fact_placement.hpp"

#include "storage/os/files.hpp"

namespace gitmem::inline common {

result<void> place_request(remember_request& request, const wanted_place& wanted,
                           const fs::path& cwd) {
  using enum saved_for;
  const bool is_folder = wanted.path.ends_with('/') || storage::is_folder(cwd / wanted.path);
  const auto implied = !wanted.tool.empty()  ? tool
                       : wanted.path.empty() ? project
                       : is_folder           ? folder
                                             : file;
  const auto scope = wanted.scope.value_or(implied);
  const bool has_path = scope == folder || scope == file;
  if ((!wanted.path.empty() && !has_path) || (!wanted.tool.empty() && scope != tool))
    return fail(errc::usage, "a fact of the scope {} is tied to no file, folder or tool",
                name(scope));

  constexpr std::array scopes{fact_scope::project, fact_scope::project_private,
                              fact_scope::user,    fact_scope::project,
                              fact_scope::machine, fact_scope::tool,
                              fact_scope::folder,  fact_scope::file};
  request.scope = scopes.at(static_cast<std::size_t>(scope));
  request.target = wanted.path + wanted.tool;
  if (request.target.empty())
    request.target = scope == folder ? "." : scope == tool ? request.client : "";
  if (request.target.empty() && (scope == file || scope == tool))
    return fail(errc::usage, "name the {0} that the fact is about, with --{0}", name(scope));
  if (scope == work_in_progress)
    request.tags.emplace_back(tag::work_in_progress);
  return {};
}

}  // namespace gitmem::inline common
