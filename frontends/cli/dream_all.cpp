#include "frontends/cli/dream_all.hpp"

#include <atomic>
#include <mutex>
#include <thread>

#include "config/access.hpp"
#include "frontends/cli/consultation.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

json outcome_json(const std::string& project, const result<dream_report>& outcome,
                  const std::optional<consult_report>& consulted, bool dry_run) {
  auto members = outcome ? dream_json(*outcome, consulted, dry_run).entries()
                         : json::members{{"status", "error"}, {"message", outcome.error().message}};
  std::erase_if(members, [](const json::member& each) { return each.first == "project"; });
  members.insert(members.begin(), {"project", project});
  return json::object(members);
}

void show_outcome(const output& out, const std::string& project,
                  const result<dream_report>& outcome, bool dry_run) {
  out.status("");
  out.line(project, style::bold);
  if (outcome)
    show_dream(out, *outcome, dry_run);
  else
    out.line(outcome.error().message, style::red);
}

}  // namespace

result<void> dream_everywhere(const dream_request& request, const consult_request& model,
                              context& here) {
  const auto home = here.home();
  auto projects = storage::list_folders(home.projects());
  std::erase_if(projects, [&](const std::string& slug) {
    const auto where = config::find_workspace(here.env, home.project_repo(slug).root);
    return slug.starts_with('.') || (where && !where->settings.enabled) ||
           (where && config::may_be_agent(here.asked_by, here.env) &&
            !config::check_agent_may_reach(here.env, here.cwd, where->cwd));
  });
  const bool as_json = here.prints_json();
  std::vector<json> reports(projects.size());
  std::atomic<std::size_t> taken = 0;
  std::mutex showing;
  // A context collects its jobs' notices, so each thread gets a copy.
  auto take_projects = [&, own = here]() mutable {
    for (auto n = taken++; n < projects.size(); n = taken++) {
      const auto folder = home.project_repo(projects[n]).root;
      const auto outcome = engine_client::interruption::happened()
                               ? fail(errc::cancelled, "cancelled before it began")
                               : own.submit(request, folder);
      const auto consulted =
          outcome ? consult_model(model, own, folder).value_or(std::nullopt) : std::nullopt;
      const std::scoped_lock lock{showing};
      here.failed = here.failed || !outcome;
      reports[n] = outcome_json(projects[n], outcome, consulted, request.dry_run);
      if (!as_json)
        show_outcome(here.out, projects[n], outcome, request.dry_run);
      if (!as_json && consulted)
        show_consultation(here.out, *consulted, request.dry_run);
    }
  };
  {
    // More than there are cores, since a dream also waits for the disk.
    std::vector<std::jthread> senders(
        std::min<std::size_t>(projects.size(), 2 + (2 * std::thread::hardware_concurrency())));
    for (auto& sender : senders)
      sender = std::jthread{take_projects};
  }
  if (as_json)
    here.out.print(json::array(reports));
  else if (projects.empty())
    here.out.line("No project has a memory yet. 'gitmem capture --all-projects' starts them.");
  return {};
}

}  // namespace gitmem::cli
