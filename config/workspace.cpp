#include "config/workspace.hpp"

#include "config/access.hpp"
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
  const std::string slug = *inside.begin();
  return project_ref{slug, registry::read(where.home).checkout_of(slug)};
}

result<project_ref> identify(const checkout& place, const registry& known, const workspace& where) {
  if (auto project = project_of_memory(where))
    return *project;
  if (!place.marker.empty() && !is_valid_slug(place.marker))
    return fail(errc::invalid, "{} names no valid project; correct or delete it",
                (place.top / project_marker).string());
  if (!place.marker.empty() && !known.claims(place.marker))
    return project_ref{place.marker, place.top};
  if (place.top.empty()) {
    if (const auto* entry = known.find_around(where.cwd, where.env["HOME"]))
      return project_ref{entry->slug, entry->path};
  } else if (const auto* entry = known.find(place)) {
    return project_ref{entry->slug, place.top};
  }
  // A memory that no checkout claims was made by UMX 0.9.2, or on another machine.
  const auto slug = natural_slug(place);
  std::error_code missing;
  const bool adopts = place.marker.empty() && !known.claims(slug) &&
                      fs::exists(where.home.project_repo(slug).root, missing);
  return project_ref{adopts ? slug : "", place.top.empty() ? place.main : place.top};
}

/// A marker may arrive with any pull, and neither it nor a new remote may end an opt-out or a seal.
void keep_closed(const std::string& former, const settings_file& file, settings& chosen) {
  const auto before = file.settings_for(former).map(access_of).value_or(access::open);
  if (before <= file.settings_for("").map(access_of).value_or(access::open))
    return;
  if (before == access::off)
    chosen.enabled = false;
  else
    chosen.change<sharing_settings>().sealed = true;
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
  auto place = find_checkout(where.cwd, env["HOME"]);
  if (place.top.empty())
    place.main = where.cwd;
  where.branch = place.branch;
  const auto known = registry::read(where.home);
  GITMEM_TRY(where.project, identify(place, known, where));
  GITMEM_TRY(const auto file, settings_file::read(where.home));
  const auto slug = where.has_project() ? where.project.slug : natural_slug(place);
  GITMEM_TRY(where.settings, file.settings_for(slug));
  if (const auto former = former_slug(place, known, where.project.slug);
      former != slug && !former.empty())
    keep_closed(former, file, where.settings);
  // People name a project after its folder, and its slug comes from its remote.
  if (const auto folder = slug_from(place.main.filename().native());
      folder != slug && !known.claims(folder) && !file.sets_access_of(slug))
    keep_closed(folder, file, where.settings);
  const bool is_providers_run = where.cwd.filename() == provider_folder &&
                                where.cwd.parent_path().filename() == where.home.state().filename();
  if (is_providers_run)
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
