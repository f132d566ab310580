#include "frontends/invocation/every_project.hpp"

#include "config/checkout.hpp"
#include "config/projects.hpp"

namespace gitmem::inline invocation {

result<strings> catch_up_every_project(context& here) {
  const auto home = here.home();
  strings current;
  for (const auto& slug : config::list_slugs(home)) {
    const auto repo = home.project_repo(slug);
    const auto done =
        storage::index_is_current(repo) ? index_report{} : here.submit(index_request{}, repo.root);
    if (done)
      current.push_back(slug);
    else if (done.error().code == errc::cancelled)
      return fail(done.error());
    else
      here.out.note(format("Left out {}: {}", slug, done.error().message));
  }
  return current;
}

result<fs::path> folder_for_name(std::string_view name, context& here) {
  auto folder = config::find_project_folder(name, here.env, here.cwd);
  if (folder || folder.error().code != errc::not_found)
    return folder;
  return here.home().project_repo(config::slug_from(name)).root;
}

}  // namespace gitmem::inline invocation
