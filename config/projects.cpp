#include "config/projects.hpp"

#include <algorithm>

#include "config/access.hpp"

namespace gitmem::config {
namespace {

/// Empty if no project has the name.
result<std::string> slug_named(std::string_view name, const home& where, const registry& known) {
  auto slugs = list_slugs(where);
  for (const auto& entry : known.entries())
    add_once(slugs, entry.slug);
  if (contains(slugs, name))
    return std::string{name};
  std::erase_if(slugs, [&](const std::string& slug) { return lower(slug) != slug_from(name); });
  if (slugs.empty())
    for (const auto& entry : known.entries())
      if (lower(entry.path.filename().native()) == lower(name))
        add_once(slugs, entry.slug);
  if (slugs.size() > 1)
    return fail(errc::invalid, "'{}' may mean {}; name one of them", one_line(name),
                join(slugs, " or "));
  return slugs.empty() ? "" : slugs.front();
}

}  // namespace

strings list_slugs(const home& where) {
  strings slugs;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator{where.projects(), unreadable})
    if (const auto slug = entry.path().filename().native();
        is_valid_slug(slug) && entry.is_directory(unreadable))
      slugs.push_back(slug);
  std::ranges::sort(slugs);
  return slugs;
}

std::vector<project_ref> list_projects(const home& where) {
  const auto known = registry::read(where);
  std::vector<project_ref> projects;
  for (const auto& slug : list_slugs(where))
    projects.push_back({slug, known.checkout_of(slug)});
  return projects;
}

fs::path folder_of(const project_ref& project, const home& where) {
  return project.checkout.empty() ? where.project_repo(project.slug).root : project.checkout;
}

result<std::string> find_slug(std::string_view name, const home& where) {
  GITMEM_TRY(const auto slug, slug_named(name, where, registry::read(where)));
  return slug.empty() ? slug_from(name) : slug;
}

result<fs::path> find_project_folder(std::string_view name, const environment& env,
                                     const fs::path& cwd) {
  const auto wanted = trim(name);
  if (wanted.empty())
    return fail(errc::usage, "the project's name is empty; `gitmem projects` lists the names");
  const auto here = find_workspace(env, cwd);
  if (wanted == "." || (here && here->project.slug == wanted))
    return cwd;
  const auto where = home::of(env);
  const auto known = registry::read(where);
  GITMEM_TRY(const auto slug, slug_named(wanted, where, known));
  if (!slug.empty()) {
    auto folder = folder_of({slug, known.checkout_of(slug)}, where);
    if (may_be_agent(env))
      GITMEM_CHECK(check_agent_may_reach(env, cwd, folder));
    return folder;
  }
  if (here && slug_from(project_label(*here)) == slug_from(wanted))
    return cwd;
  return fail(errc::not_found, "no project is named '{}'; `gitmem projects` lists them",
              shorten(one_line(wanted), 80));
}

}  // namespace gitmem::config
