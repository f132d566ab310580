#include "frontends/invocation/context.hpp"

#include "config/access.hpp"
#include "config/projects.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "messages/base/id.hpp"
#include "messages/requests/promotion.hpp"
#include "storage/os/files.hpp"
#include "storage/state/repo_state.hpp"

namespace gitmem::inline invocation {
namespace {

bool needs_catching_up(const repo_ref& repo) {
  return storage::is_folder(repo.root) &&
         (storage::has_pending_journal(repo) || !storage::index_is_current(repo));
}

}  // namespace

context::context(fs::path directory, bool as_json, job_runner engine)
    : cwd{std::move(directory)},
      wants_json{as_json},
      env{config::current_environment()},
      asked_by{config::calling_agent(env).empty() ? origin::person : origin::agent},
      engine_{std::move(engine)} {}

result<void> context::may_reach(const fs::path& folder) const {
  return config::may_be_agent(asked_by, env) ? config::check_agent_may_reach(env, cwd, folder)
                                             : result<void>{};
}

result<void> context::move_to(fs::path folder) {
  GITMEM_CHECK(may_reach(folder));
  cwd = std::move(folder);
  found.reset();
  return {};
}

result<void> context::move_to_project(std::string_view name) {
  GITMEM_TRY(auto folder, config::find_project_folder(name, env, cwd));
  return move_to(std::move(folder));
}

result<any_report> context::run(any_request request, const fs::path& directory) {
  if (engine_client::interruption::happened())
    return fail(errc::cancelled, "cancelled before it began");
  job work{new_id(), asked_by, directory.empty() ? cwd : directory, env, std::move(request)};
  if (!work.request.is<index_request>())
    GITMEM_CHECK(may_reach(work.cwd));
  const auto known = std::exchange(found, std::nullopt);
  if (const auto where =
          known && directory.empty() ? *known : config::find_workspace(env, work.cwd))
    work.project = project_label(*where);
  const auto told = notices.size();
  auto report = engine_(work, [this](const progress& step) {
    if (!step.notice.empty()) {
      notices.push_back(step.notice);
      return;
    }
    out.status(format("{}: {}{}", step.project, step.step,
                      step.total > 1 ? format(" {}/{}", step.done + 1, step.total) : ""));
  });
  out.status("");
  for (auto n = told; n < notices.size(); ++n)
    out.note(notices[n]);
  return report;
}

void context::redact_output() {
  if (const auto where = found ? *found : find_workspace())
    out.redact_with(redact::redactor::for_output(*where));
}

result<reading> context::read() {
  GITMEM_TRY(auto where, found ? *found : config::find_workspace(env, cwd));
  // Whether a marker that another checkout has too means the same project takes git to tell.
  if (!where.has_project() && storage::stamp_of(where.project.checkout / config::project_marker) &&
      submit(enrol_request{})) {
    GITMEM_TRY(where, find_workspace());
  }
  where.asked_by = asked_by;
  result<index_report> caught_up;
  if (needs_catching_up(where.repo(repo_kind::user)) ||
      (where.has_project() && needs_catching_up(where.repo())))
    caught_up = submit(index_request{});
  auto memory = storage::memory::open(where);
  if (!caught_up) {
    // A full or read-only disk still has the index as it was.
    if (!memory || caught_up.error().code != errc::io)
      return fail(caught_up.error());
    out.note(
        notices.emplace_back("This may lack the latest changes: " + caught_up.error().message));
  }
  if (!memory && memory.error().code == errc::damaged) {
    GITMEM_CHECK(submit(index_request{.from_scratch = true}));
    memory = storage::memory::open(where);
  }
  if (!memory)
    return fail(memory.error());
  return reading{std::move(where), std::move(*memory)};
}

}  // namespace gitmem::inline invocation
