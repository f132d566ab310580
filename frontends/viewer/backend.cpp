#include "frontends/viewer/backend.hpp"

#include <ranges>

#include "config/projects.hpp"
#include "frontends/common/history.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/index/catalog.hpp"
#include "storage/os/files.hpp"

namespace gitmem::viewer {
namespace {

constexpr std::size_t most_undo_steps = 200;

std::string describe_all(const std::vector<done_action>& done) {
  if (done.size() == 1)
    return describe(done.front());
  return format("{} and {} more", describe(done.front()), done.size() - 1);
}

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

void backend::catch_up_episodes(const std::string& project) const {
  if (auto here = context_for(project))
    std::ignore = common::read_with_episodes(*here);
}

std::string backend::version(const std::string& project) const {
  std::string stamps;
  for (const auto& repo : {home_.user_repo(), home_.project_repo(project)})
    for (const auto* file : {config::layout::index, "local/index.sqlite-wal",
                             storage::episodes_file, config::layout::gaps})
      // A reader leaves an empty log behind, which is no change.
      if (const auto stamp = storage::stamp_of(repo.root / file); stamp && stamp->size > 0)
        stamps += format("{} ", stamp->modified_ns);
  return format("{:x}", stable_hash(stamps));
}

result<outcome> backend::perform(const std::string& project,
                                 const std::vector<report::action>& wanted) {
  if (wanted.empty())
    return fail(errc::invalid, "no action was given");
  if (wanted.front().what == report::action_kind::dream) {
    GITMEM_TRY(const auto here, context_for(project));
    const auto& slug = project.empty() ? first_project_ : project;
    dreams_.start(slug, here.cwd);
    return outcome{format("Reading the new sessions of {}, and dreaming", slug)};
  }
  const std::scoped_lock one_at_a_time{acting_};
  std::vector<done_action> done;
  std::vector<error> failures;
  strings remarks;
  undo_step step{project};
  for (const auto& each : wanted) {
    GITMEM_TRY(auto here, context_for(project));
    auto carried = carry_out(each, here);
    if (!carried) {
      failures.push_back(carried.error());
      continue;
    }
    // In a governed mode nothing has changed yet, and rejecting the proposal is its undo.
    if (!here.notices.empty())
      carried = done_action{
          .deed = "Asked for", .title = carried->title, .remark = join(here.notices, " ")};
    if (carried->undo)
      step.parts.push_back(carried->undo);
    add_once(remarks, carried->remark);
    done.push_back(std::move(*carried));
  }
  if (done.empty())
    return fail(failures.front());
  if (!failures.empty())
    remarks.push_back(format("{} failed: {}", failures.size(), failures.front().message));
  step.deed = describe_all(done);
  remarks.insert(remarks.begin(), step.deed);
  outcome told{
      .message = join(remarks, ". "), .fact_id = done.front().fact_id, .failed = !failures.empty()};
  if (!step.parts.empty()) {
    told.undo = ++tickets_;
    undo_steps_.emplace(tickets_, std::move(step));
  }
  if (undo_steps_.size() > most_undo_steps)
    undo_steps_.erase(undo_steps_.begin());
  return told;
}

result<outcome> backend::undo(std::size_t ticket) {
  const std::scoped_lock one_at_a_time{acting_};
  const auto found = undo_steps_.find(ticket);
  if (found == undo_steps_.end())
    return fail(errc::not_found, "that can no longer be undone");
  auto& [project, deed, parts] = found->second;
  strings words{format("Undone ({})", deed)};
  std::vector<undoing> left;
  std::string failure;
  for (const auto& part : parts | std::views::reverse) {
    auto here = context_for(project);
    if (const auto undone = here.and_then(part); !undone) {
      left.insert(left.begin(), part);
      failure = undone.error().message;
      continue;
    }
    append_all(words, here->notices);
  }
  if (!left.empty()) {
    const auto* extent = left.size() == parts.size() ? "Not" : "Not wholly";
    parts = std::move(left);
    return fail(errc::conflict, "{} undone ({}): {}", extent, deed, failure);
  }
  undo_steps_.erase(found);
  return outcome{join(words, ". ")};
}

}  // namespace gitmem::viewer
