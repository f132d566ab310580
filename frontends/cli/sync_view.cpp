#include "frontends/cli/sync_view.hpp"

#include <algorithm>

#include <unistd.h>

#include "config/settings_file.hpp"
#include "config/sync_settings.hpp"
#include "frontends/common/team_shapes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

constexpr std::size_t most_paths_shown = 20;

std::string label_of(const repo_sync& repo) {
  return repo.project.empty() ? "user" : repo.project;
}

bool needs_a_person(const repo_sync& repo) {
  return repo.status == sync_status::unmerged || repo.status == sync_status::failed;
}

std::string traffic_of(const repo_sync& repo) {
  const auto& arrived = repo.arrived;
  strings parts;
  if (arrived.facts_added > 0)
    parts.push_back(counted(arrived.facts_added, "fact") + " came");
  if (arrived.facts_removed > 0)
    parts.push_back(counted(arrived.facts_removed, "fact") + " went");
  if (parts.empty() && arrived.files > 0)
    parts.push_back(counted(arrived.files, "file") + " came");
  if (repo.pushed)
    parts.emplace_back("pushed");
  return parts.empty() ? "nothing new" : join(parts, ", ");
}

void note_paths(const output& out, const strings& paths) {
  for (std::size_t n = 0; n < std::min(paths.size(), most_paths_shown); ++n)
    out.note("  " + one_line(paths[n]));
  if (paths.size() > most_paths_shown)
    out.note(format("  and {} more", paths.size() - most_paths_shown));
}

void note_trouble(const output& out, const repo_sync& repo) {
  const auto label = label_of(repo);
  const auto& arrived = repo.arrived;
  if (arrived.conflicts > 0)
    out.note(format("{}: {} opened; see `gitmem conflicts`", label,
                    counted(arrived.conflicts, "conflict")));
  if (arrived.quarantined > 0)
    out.note(
        format("{}: {} could steer an agent, and will not be said; see `gitmem quarantine list`",
               label, counted(arrived.quarantined, "arrival")));
  if (repo.sessions_kept > 0)
    out.note(
        format("{}: kept {} with private text on this machine; `gitmem sync --rewrite-history` "
               "would share them without it",
               label, counted(repo.sessions_kept, "session")));
  if (!repo.redacted.empty()) {
    out.note(format("{}: secrets and private text in these stay on this machine:", label));
    note_paths(out, repo.redacted);
  }
  if (!arrived.ignored.empty()) {
    out.note(format("{}: links and files of another machine's own were not taken:", label));
    note_paths(out, arrived.ignored);
  }
  if (!repo.problem.empty())
    out.note(format("{}{}: {}", needs_a_person(repo) ? "Error: " : "", label, repo.problem));
  note_paths(out, repo.paths);
}

bool is_local_mode(const context& here) {
  const auto where = here.find_workspace();
  return !where || !where->settings.of<config::sync_settings>().is_governed();
}

void show_syncs(context& here, const std::vector<repo_sync>& repos) {
  const auto connected = std::ranges::count_if(
      repos, [](const repo_sync& repo) { return repo.status != sync_status::no_remote; });
  here.failed = here.failed || std::ranges::any_of(repos, needs_a_person);
  if (here.wants_json)
    here.out.print(encoded(sync_view{!here.failed, repos}));
  else if (connected == 0)
    here.out.line(is_local_mode(here) ? "local mode: nothing to sync"
                                      : "no remote: nothing to sync; run `gitmem setup-remote`");
  for (const auto& repo : repos) {
    row line;
    if (repo.status == sync_status::synced)
      line.emplace_back("synced with " + repo.url);
    else if (repo.queued)
      line.emplace_back("queued push to " + repo.url, style::yellow);
    if (!line.empty() && connected > 1)
      line.insert(line.begin(), {label_of(repo) + ':', style::bold});
    if (repo.status == sync_status::synced && here.out.is_terminal())
      line.emplace_back(format("({})", traffic_of(repo)), style::dim);
    if (!line.empty() && !here.wants_json)
      here.out.cells(line);
    note_trouble(here.out, repo);
  }
  strings left_out;
  for (const auto& repo : repos)
    if (repo.status == sync_status::no_remote && !repo.project.empty())
      left_out.push_back(repo.project);
  if (connected > 0 && !left_out.empty() && !here.prints_json())
    here.out.note(format(
        "Only on this machine: {}. `gitmem setup-remote URL --project NAME` gives one a remote.",
        shorten(join(left_out, ", "), 200)));
  if (connected == 0 && here.out.is_terminal() && is_local_mode(here))
    here.out.note("`gitmem setup-remote URL` gives this project's memory a remote.");
}

bool is_undecided(const config::home& home, const std::string& slug) {
  const auto settings = config::settings_file::read(home).and_then(
      [&](const config::settings_file& file) { return file.settings_for(slug); });
  return settings && settings->of<config::sync_settings>().sessions == config::session_sharing::ask;
}

/// One question for all of them; the answer is kept for each, since the next may be a team's.
result<void> ask_about_sessions(context& here, const std::vector<repo_sync>& repos) {
  strings slugs;
  for (const auto& repo : repos)
    if (!repo.project.empty() && repo.status != sync_status::no_remote &&
        is_undecided(here.home(), repo.project))
      slugs.push_back(repo.project);
  if (slugs.empty())
    return {};
  here.out.note("Sessions are the redacted transcripts of your work. Facts are shared either way.");
  const bool shares = here.out.ask(format("Share the sessions of {} too?", join(slugs, ", ")));
  for (const auto& slug : slugs)
    GITMEM_CHECK(here.submit(configure_request{"sync.sessions", shares ? "share" : "keep", slug}));
  return {};
}

bool may_be_undecided(const context& here, const sync_request& request) {
  const auto where = here.find_workspace();
  return request.extent != sync_extent::user && !request.pull_only && where &&
         (request.extent == sync_extent::all || is_undecided(where->home, where->project.slug));
}

bool can_ask(const context& here) {
  return here.out.is_terminal() && ::isatty(STDIN_FILENO) == 1 && !here.wants_json &&
         here.asked_by == origin::person;
}

/// One report of a sync that took several jobs.
void add_earlier(const sync_report& earlier, sync_report& later) {
  for (const auto& before : earlier.repos)
    if (const auto after = std::ranges::find(later.repos, before.root, &repo_sync::root);
        after != later.repos.end()) {
      after->arrived += before.arrived;
      after->pushed = after->pushed || before.pushed;
    }
}

}  // namespace

result<void> sync_and_show(context& here, sync_request request) {
  sync_report report;
  const auto run = [&](const sync_request& next) {
    return here.submit(next).map([&](sync_report latest) {
      add_earlier(report, latest);
      report = std::move(latest);
    });
  };
  // Which projects have a remote is known only once the user repo has been pulled.
  if (auto pull = request; can_ask(here) && may_be_undecided(here, request)) {
    pull.pull_only = true;
    GITMEM_CHECK(run(pull));
    GITMEM_CHECK(ask_about_sessions(here, report.repos));
  }
  GITMEM_CHECK(run(request));
  show_syncs(here, report.repos);
  return {};
}

result<void> connect_and_sync(context& here, repo_kind repo, const std::string& url) {
  GITMEM_CHECK(here.submit(init_request{}));
  std::error_code missing;
  const auto folder = fs::canonical(url, missing);
  GITMEM_CHECK(here.submit(connect_request{repo, missing ? url : folder.string()}));
  const sync_request request{.extent = repo == repo_kind::user ? sync_extent::all
                                                               : sync_extent::user_and_project};
  if (repo == repo_kind::project && !can_ask(here) && may_be_undecided(here, request))
    here.out.note(
        "Sessions stay on this machine until `gitmem config set sync.sessions share --project .`");
  return sync_and_show(here, request);
}

}  // namespace gitmem::cli
