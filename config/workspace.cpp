#include "config/workspace.hpp"

#include <algorithm>

#include "config/providers.hpp"
#include "config/registry.hpp"
#include "config/schema.hpp"
#include "config/settings_file.hpp"

namespace gitmem::config {
namespace {

/// A folder of a memory repo stands for its project, which may have no checkout on this machine.
std::optional<project_ref> project_of_memory(const workspace& where) {
  std::error_code unreadable;
  const auto inside =
      where.cwd.lexically_relative(fs::weakly_canonical(where.home.projects(), unreadable));
  if (unreadable || inside.empty() || !is_valid_slug(inside.begin()->string()))
    return std::nullopt;
  project_ref project{*inside.begin()};
  const auto known = registry::read(where.home);
  for (const auto& entry : known.entries())
    if (entry.slug == project.slug && project.checkout.empty() &&
        fs::exists(entry.path, unreadable))
      project.checkout = entry.path;
  return project;
}

result<project_ref> identify(checkout place, const workspace& where) {
  if (auto project = project_of_memory(where))
    return *project;
  if (!place.marker.empty()) {
    if (!is_valid_slug(place.marker))
      return fail(errc::invalid, "{} names no valid project; correct or delete it",
                  (place.top / project_marker).string());
    return project_ref{place.marker, place.top};
  }
  const auto known = registry::read(where.home);
  if (place.top.empty()) {
    if (const auto* entry = known.find_around(where.cwd, where.env["HOME"]))
      return project_ref{entry->slug, entry->path};
    place.top = place.main = where.cwd;
  } else if (const auto* entry = known.find(place)) {
    return project_ref{entry->slug, place.top};
  }
  // A memory that no checkout claims was made by UMX 0.9.2, or on another machine.
  const auto slug = natural_slug(place);
  std::error_code missing;
  const bool adopts =
      !known.claims(slug) && fs::exists(where.home.project_repo(slug).root, missing);
  return project_ref{adopts ? slug : "", place.top};
}

/// A marker may arrive with any pull, and the name that it brings must not end an opt-out.
bool is_off_by_former_name(const checkout& place, const settings_file& file, const home& where) {
  const auto known = registry::read(where);
  const auto entry = std::ranges::find(known.entries(), place.main, &registration::path);
  const auto former = entry != known.entries().end() ? entry->slug : natural_slug(place);
  const auto is_enabled = [&](std::string_view slug) {
    return file.settings_for(slug).value_or(settings{}).enabled;
  };
  return former != place.marker && !is_enabled(former) && is_enabled("");
}

}  // namespace

result<workspace> find_any_workspace(const environment& env, const fs::path& cwd) {
  if (env["UMX_HOME"].empty() && env["HOME"].empty())
    return fail(errc::invalid, "neither HOME nor UMX_HOME is set; set one to say where memory is");
  if (const auto time = env["UMX_NOW"]; !time.empty() && !parse_time(time))
    return fail(errc::invalid,
                "UMX_NOW is no ISO time such as 2026-03-01T09:00:00Z; correct or unset it");
  std::error_code unreadable;
  const auto real = fs::weakly_canonical(cwd, unreadable);
  workspace where{.home = home::of(env),
                  .cwd = ((unreadable ? cwd : real) / "").parent_path(),
                  .env = env,
                  .asked_by = calling_agent(env).empty() ? origin::person : origin::agent,
                  .now = now(),
                  .machine = machine_name()};
  const auto place = find_checkout(where.cwd, env["HOME"]);
  where.branch = place.branch;
  GITMEM_TRY(where.project, identify(place, where));
  GITMEM_TRY(const auto file, settings_file::read(where.home));
  GITMEM_TRY(where.settings,
             file.settings_for(where.has_project() ? where.project.slug : natural_slug(place)));
  const bool is_providers_run = where.cwd.filename() == provider_folder &&
                                where.cwd.parent_path().filename() == where.home.state().filename();
  if (is_providers_run || (!place.marker.empty() && is_off_by_former_name(place, file, where.home)))
    where.settings.enabled = false;
  return where;
}

result<workspace> find_workspace(const environment& env, const fs::path& cwd) {
  GITMEM_TRY(auto where, find_any_workspace(env, cwd));
  GITMEM_CHECK(check_schema(where.repo(repo_kind::user)));
  if (where.has_project())
    GITMEM_CHECK(check_schema(where.repo()));
  return where;
}

}  // namespace gitmem::config
