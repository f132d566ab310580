#include "frontends/cli/hosting_flow.hpp"

#include "frontends/cli/sync_view.hpp"
#include "messages/requests/proposals.hpp"
#include "storage/git/remote.hpp"

namespace gitmem::cli {
namespace {

void tell_done(const hosting_report& report, const context& here) {
  for (const auto& step : report.done)
    here.out.note(step);
}

result<void> sync_quietly(context& here, repo_kind repo) {
  GITMEM_TRY(const auto report,
             here.submit(
                 sync_request{repo == repo_kind::user ? sync_extent::user : sync_extent::project}));
  for (const auto& each : report.repos)
    if (each.status != sync_status::synced)
      return fail(errc::io, "{}", each.problem);
  return {};
}

/// After the first sync, so that the workflows of a repository that has them are not replaced.
result<void> equip(context& here, repo_kind repo) {
  GITMEM_TRY(const auto equipped, here.submit(equip_request{repo}));
  tell_done(equipped, here);
  return sync_quietly(here, repo);
}

result<void> host_quietly(context& here) {
  GITMEM_TRY(const auto hosted, here.submit(host_request{repo_kind::user}));
  tell_done(hosted, here);
  GITMEM_CHECK(here.submit(connect_request{repo_kind::user, hosted.url}));
  GITMEM_CHECK(sync_quietly(here, repo_kind::user));
  return equip(here, repo_kind::user);
}

}  // namespace

result<void> set_mode(context& here, repo_kind repo, config::dream_mode mode) {
  GITMEM_TRY(const auto where, here.find_workspace());
  if (repo == repo_kind::project && where.settings.of<config::sync_settings>().mode == mode)
    return {};
  GITMEM_CHECK(here.submit(configure_request{"dream.mode", std::string{name(mode)},
                                             repo == repo_kind::user ? "" : where.project.slug}));
  return {};
}

result<void> host_on_github(context& here, repo_kind repo, const std::string& name,
                            std::optional<config::dream_mode> mode) {
  if (mode == config::dream_mode::local)
    return fail(errc::usage,
                "a repository that gitmem makes on GitHub is under review; for one that is not, "
                "give its URL");
  GITMEM_TRY(const auto hosted, here.submit(host_request{repo, name}));
  tell_done(hosted, here);
  GITMEM_CHECK(connect_and_sync(here, repo, hosted.url));
  if (here.failed)
    return {};
  GITMEM_CHECK(equip(here, repo));
  GITMEM_TRY(const auto where, here.find_workspace());
  const auto& settings = where.settings.of<config::sync_settings>();
  const auto chosen =
      mode.value_or(settings.is_governed() ? settings.mode : config::dream_mode::hybrid);
  GITMEM_CHECK(set_mode(here, repo, chosen));
  if (!here.wants_json)
    here.out.line(format("mode: {}\nremote: {}", gitmem::name(chosen),
                         storage::without_credentials(hosted.url)));
  return {};
}

void host_user_repo(context& here) {
  const auto where = here.find_workspace();
  if (!where)
    return;
  const auto& settings = where->settings.of<config::sync_settings>();
  if (!settings.is_governed() || settings.org.empty())
    return;
  if (const auto hosted = host_quietly(here); !hosted)
    here.out.note(
        format("The home is ready, but not on GitHub: {}. Then run 'gitmem setup-remote --user'.",
               hosted.error().message));
}

}  // namespace gitmem::cli
