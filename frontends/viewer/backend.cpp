#include "frontends/viewer/backend.hpp"

#include "config/projects.hpp"
#include "frontends/common/history.hpp"
#include "frontends/viewer/actions.hpp"
#include "storage/index/catalog.hpp"
#include "storage/os/files.hpp"

namespace gitmem::viewer {
namespace {

constexpr std::size_t most_undo_steps = 200;

}  // namespace

result<std::unique_ptr<backend>> backend::open(const invocation::context& here) {
  GITMEM_TRY(const auto where, here.find_workspace());
  return std::unique_ptr<backend>{new backend{here, project_label(where)}};
}

backend::backend(const invocation::context& here, std::string first_project)
    : cwd_{here.cwd},
      home_{here.home()},
      engine_{here.engine()},
      first_project_{std::move(first_project)},
      dreams_{here.env, here.engine()} {}

std::vector<project_line> backend::projects() const {
  auto slugs = config::list_slugs(home_);
  add_once(slugs, first_project_);
  std::vector<project_line> lines;
  for (auto& slug : slugs) {
    const auto facts = storage::catalog::open(home_.project_repo(slug));
    lines.push_back(
        {std::move(slug),
         facts ? std::optional{facts->count(storage::schema::shelf::active)} : std::nullopt});
  }
  return lines;
}

result<invocation::context> backend::context_for(const std::string& project) const {
  invocation::context here{cwd_, false, engine_};
  if (!project.empty() && project != first_project_)
    GITMEM_CHECK(here.move_to_project(project));
  return here;
}

void backend::catch_up_history(const std::string& project) const {
  if (auto here = context_for(project))
    std::ignore = common::read_with_history(*here);
}

std::string backend::version(const std::string& project) const {
  std::string stamps;
  for (const auto& repo : {home_.user_repo(), home_.project_repo(project)})
    for (const auto* file : {config::layout::index, "local/index.sqlite-wal", config::layout::gaps})
      // A reader leaves an empty log behind, which is no change.
      if (const auto stamp = storage::stamp_of(repo.root / file); stamp && stamp->size > 0)
        stamps += format("{} ", stamp->modified_ns);
  return format("{:x}", stable_hash(stamps));
}

result<outcome> backend::perform(const std::string& project, const report::action& wanted) {
  GITMEM_TRY(auto here, context_for(project));
  if (wanted.what == report::action_kind::dream) {
    dreams_.start(project.empty() ? first_project_ : project, here.cwd);
    return outcome{"Reading new sessions, and dreaming"};
  }
  const std::scoped_lock one_at_a_time{acting_};
  GITMEM_TRY(auto done, carry_out(wanted, here));
  // In a governed mode nothing has changed yet, and rejecting the proposal is its undo.
  if (!here.notices.empty())
    return outcome{join(here.notices, " ")};
  if (!done.undo)
    return outcome{std::move(done.message)};
  undo_steps_.emplace(++tickets_, undo_step{project, std::move(done.undo)});
  if (undo_steps_.size() > most_undo_steps)
    undo_steps_.erase(undo_steps_.begin());
  return outcome{std::move(done.message), tickets_};
}

result<outcome> backend::undo(std::size_t ticket) {
  const std::scoped_lock one_at_a_time{acting_};
  const auto found = undo_steps_.find(ticket);
  if (found == undo_steps_.end())
    return fail(errc::not_found, "that can no longer be undone");
  GITMEM_TRY(auto here, context_for(found->second.project));
  GITMEM_CHECK(found->second.run(here));
  undo_steps_.erase(found);
  return outcome{here.notices.empty() ? "Undone" : join(here.notices, " ")};
}

}  // namespace gitmem::viewer
