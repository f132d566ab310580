#include "frontends/viewer/dream_watch.hpp"

#include "frontends/daemon/control.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/dream/finish/finish.hpp"

namespace gitmem::viewer {

void dream_watch::start(const std::string& project, const fs::path& folder) {
  const std::scoped_lock lock{guard_};
  if (!lanes_[project].step.empty())
    return;
  lanes_[project] = {project, "capture"};
  workers_[project] = std::jthread{[this, project, folder] { run(project, folder); }};
}

void dream_watch::run(const std::string& project, const fs::path& folder) {
  const auto watched = [&](const job& work, const progress_sink& report) {
    return engine_(work, [&](const progress& reached) {
      report(reached);
      const std::scoped_lock lock{guard_};
      if (!reached.step.empty())
        lanes_[project].step = reached.step;
    });
  };
  invocation::context here{folder, false, watched};
  const auto report = here.submit(catch_up_request{});
  auto summary = report ? dream::finish::tally(report->changes) : report.error().message;
  here.notices.insert(here.notices.begin(), summary.empty() ? "nothing new" : std::move(summary));
  const std::scoped_lock lock{guard_};
  lanes_[project] = {
      .project = project, .last_result = join(here.notices, ". "), .failed = !report};
}

pipeline_state dream_watch::state() const {
  const auto daemon = daemon::ask_status(env_);
  std::map<std::string, pipeline_lane> lanes;
  for (const auto& each : daemon ? daemon->engine.projects : std::vector<project_activity>{})
    lanes[each.project] = {
        each.project, each.running > 0 && each.step.empty() ? "capture" : each.step, each.waiting,
        each.failed > 0 ? format("{} done, {} failed: {}", counted(each.finished, "job"),
                                 each.failed, each.last_error)
                        : counted(each.finished, "job") + " done",
        each.failed > 0};
  {
    const std::scoped_lock lock{guard_};
    for (const auto& [project, own] : lanes_)
      if (lanes[project].step.empty())
        lanes[project] = own;
  }
  pipeline_state state{daemon.has_value(),
                       {"capture", "gather", "extract", "consolidate", "lint", "prune", "commit"}};
  for (auto& [project, lane] : lanes)
    if (!project.empty())
      state.lanes.push_back(std::move(lane));
  return state;
}

}  // namespace gitmem::viewer
