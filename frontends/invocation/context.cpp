#include "frontends/invocation/context.hpp"

#include "config/access.hpp"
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

result<any_report> context::run(any_request request, const fs::path& directory) {
  job work{new_id(), asked_by, directory.empty() ? cwd : directory, env, std::move(request)};
  if (config::may_be_agent(asked_by, env) && !work.request.is<index_request>())
    GITMEM_CHECK(config::check_agent_may_reach(env, cwd, work.cwd));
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
