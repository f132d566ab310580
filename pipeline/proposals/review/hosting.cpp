#include "pipeline/proposals/review/hosting.hpp"

#include "config/checkout.hpp"
#include "config/embedded.hpp"
#include "config/sync_settings.hpp"
#include "pipeline/proposals/proposal_store.hpp"
#include "pipeline/proposals/review/decide.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "storage/os/files.hpp"

namespace gitmem::proposals::review {
namespace {

/// A project and its memory tend to have one name, and sessions must never land among the code.
result<void> check_holds_memory(const storage::github::hub& hub, const workspace& where) {
  const auto& place = hub.place();
  const bool is_the_project = config::find_checkout(where.cwd, where.env["HOME"]).remote ==
                              lower(format("{}/{}", place.host, place.full_name()));
  GITMEM_TRY(const auto files, is_the_project ? strings{} : hub.top_level_names());
  if (is_the_project || (!files.empty() && !contains(files, "meta")))
    return fail(errc::refused,
                "{0} holds something other than memory; name another repository, as in "
                "'gitmem setup-remote --name {1}-memory'",
                place.full_name(), place.name);
  return {};
}

}  // namespace

std::map<std::string, std::string_view> workflows() {
  std::map<std::string, std::string_view> files;
  for (const auto* each : {"l1-dream", "l2-review", "lint", "approval-gate", "main-guard"})
    files[format(".github/workflows/{}.yml", each)] =
        config::embedded(format("workflows/{}.yml", each));
  return files;
}

result<decision<hosting_report>> decide(const host_request& request, const workspace& where) {
  namespace github = storage::github;
  const auto repo = where.repo(request.repo);
  const auto url = storage::origin_of(repo, where.env);
  auto place = github::repository_at(url, where.env);
  if (!url.empty() && !place)
    return decision<hosting_report>{.report = {.url = url}};
  const auto& owner = where.settings.of<config::sync_settings>().org;
  if (!place && owner.empty())
    return fail(errc::usage,
                "name the repository's owner on GitHub with 'gitmem init --owner NAME', or give "
                "the URL of any git remote");
  const github::hub hub{where.env, place.value_or(github::repository{
                                       github::default_host(where.env), owner,
                                       !request.name.empty()             ? request.name
                                       : request.repo == repo_kind::user ? "umx-user"
                                                                         : where.project.slug})};
  hosting_report report{hub.place().full_name(),
                        url.empty() ? github::clone_url(hub.place(), where.env) : url};
  GITMEM_CHECK(check_holds_memory(hub, where));
  GITMEM_TRY(const bool is_new, hub.ensure_repository());
  if (is_new)
    report.done.push_back("created the private repository " + report.name);
  return decision<hosting_report>{.report = std::move(report)};
}

result<decision<hosting_report>> decide(const equip_request& request, const workspace& where) {
  GITMEM_TRY(auto store, proposal_store::open(where, request.repo));
  decision<hosting_report> outcome;
  if (!store.hub)
    return outcome;
  auto& done = outcome.report.done;
  GITMEM_CHECK(store.hub->ensure_labels(all_labels()));
  done.emplace_back("the labels are in place");
  if (const auto guarded = store.hub->protect_main())
    done.emplace_back("main is protected against force pushes and deletion");
  else if (guarded.error().code == errc::refused || guarded.error().code == errc::not_found)
    done.push_back(format("main is not protected, which takes an admin and a paid plan ({})",
                          guarded.error().message));
  else
    return fail(guarded.error());

  for (const auto& [path, content] : workflows())
    if (!storage::stamp_of(store.repo.root / path))
      store.operations.emplace_back(put_file{path, std::string{content}});
  if (!store.operations.empty())
    done.insert(done.end(), {"added the workflows", std::string{workflows_need_a_runner}});
  store.add_writes_to(outcome.changes, "umx: add the workflows");
  return outcome;
}

}  // namespace gitmem::proposals::review
