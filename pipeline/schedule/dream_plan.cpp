#include "pipeline/schedule/dream_plan.hpp"

#include "config/access.hpp"
#include "config/json.hpp"
#include "storage/codec/records.hpp"
#include "storage/git/git_state.hpp"
#include "storage/os/files.hpp"

namespace gitmem::schedule {
namespace {

constexpr auto failure_file = "local/dream-failure.json";
constexpr std::chrono::days between_retries{1};

}  // namespace

dream_plan::dream_plan(const dream_request& request, const workspace& where,
                       std::optional<strings> of_turn)
    : request_{request},
      where_{where},
      of_turn_{std::move(of_turn)},
      outcome_{dream_report{.project = where.project.slug}} {}

std::optional<dream_try> dream_plan::next() {
  if (parts_.empty() || !outcome_)
    return std::nullopt;
  const bool person_insists = request_.force && where_.asked_by == origin::person;
  dream_try planned{
      request_,
      {.only = std::move(parts_.front()),
       .retries_until = person_insists ? timestamp::max() : where_.now - between_retries,
       .of_turn = of_turn_}};
  parts_.pop_front();
  for (const auto& each : set_aside_)
    planned.wanted.without.push_back(each.what.name);
  // The first try has passed the gates for all.
  planned.request.force = request_.force || std::exchange(has_begun_, true);
  return planned;
}

void dream_plan::take(const dream_try& tried, result<dream_report> outcome) {
  if (tried.leaves_sessions && !of_turn_)
    parts_.emplace_back(std::nullopt);
  if (outcome)
    return add(std::move(*outcome));
  const auto& cause = outcome.error();
  if (tried.inputs.empty() || cause.code == errc::cancelled ||
      (tried.unreadable.empty() && (request_.dry_run || !may_be_an_inputs_fault(cause)))) {
    outcome_ = std::move(outcome);
    return;
  }
  strings suspects;
  for (const auto& each : tried.inputs)
    if (const auto found = tried.unreadable.find(each.name); found != tried.unreadable.end())
      set_aside_.push_back({each, found->second.message, where_.now});
    else
      suspects.push_back(each.name);

  if (suspects.size() < tried.inputs.size()) {
    parts_.emplace_front(std::move(suspects));
  } else if (!tried.wanted.only) {
    parts_.insert(parts_.begin(), {strings{}, std::move(suspects)});
  } else if (suspects.size() == 1) {
    set_aside_.push_back({tried.inputs.front(), cause.message, where_.now});
  } else {
    const auto middle = suspects.begin() + (std::ssize(suspects) / 2);
    parts_.insert(parts_.begin(),
                  {strings{suspects.begin(), middle}, strings{middle, suspects.end()}});
  }
}

/// A full disk, a lock or a person's unfinished merge would fail any input.
bool dream_plan::may_be_an_inputs_fault(const error& cause) const {
  if (cause.code == errc::refused)
    return !storage::find_unfinished_git(where_.repo().root) &&
           !storage::find_unfinished_git(where_.repo(repo_kind::user).root);
  return cause.code != errc::io && cause.code != errc::timeout && cause.code != errc::damaged;
}

void dream_plan::add(dream_report part) {
  auto& sum = *outcome_;
  sum.skipped = std::move(part.skipped);
  sum.sessions += part.sessions;
  append_all(sum.changes, std::move(part.changes));
  if (!part.commit.empty())
    sum.commit = std::move(part.commit);
  if (!part.dream_id.empty())
    sum.dream_id = std::move(part.dream_id);
  if (part.linted || !sum.linted) {
    sum.linted = part.linted;
    sum.lint_reason = std::move(part.lint_reason);
    sum.findings = std::move(part.findings);
  }
}

result<std::vector<changeset>> dream_plan::records() const {
  if (request_.dry_run || !where_.has_project())
    return {};
  const auto repo = where_.repo();
  changeset records{repo, "umx: note how a dream has ended"};
  if (!set_aside_.empty()) {
    GITMEM_TRY(auto marks, dream::gather::watermarks::read(repo));
    for (const auto& each : set_aside_)
      marks.set_aside(each);
    records.operations.emplace_back(marks.store());
  }
  if (outcome_ && outcome_->skipped.empty() && storage::stamp_of(repo.root / failure_file))
    records.operations.emplace_back(remove_file{failure_file});
  // `doctor` sees an unfinished merge for itself, and also when it has ended.
  if (!outcome_ && outcome_.error().code != errc::cancelled &&
      !storage::find_unfinished_git(repo.root))
    records.operations.emplace_back(put_file{
        failure_file,
        json::object({{"time", iso_time(where_.now)}, {"reason", outcome_.error().message}})
            .pretty()});
  return records.operations.empty() ? std::vector<changeset>{} : std::vector{std::move(records)};
}

std::optional<failed_dream> last_failed_dream(const repo_ref& repo) {
  const auto stored = storage::read_json(repo.root / failure_file);
  const auto time = stored["time"].time();
  return time ? std::optional{failed_dream{*time, stored["reason"].text()}} : std::nullopt;
}

strings projects_to_dream(const workspace& from) {
  auto projects = storage::list_folders(from.home.projects());
  std::erase_if(projects, [&](const std::string& slug) {
    const auto where = config::find_workspace(from.env, from.home.project_repo(slug).root);
    return slug.starts_with('.') || (where && !where->settings.enabled) ||
           (where && config::may_be_agent(from.asked_by, from.env) &&
            !config::check_agent_may_reach(from.env, from.cwd, where->cwd));
  });
  return projects;
}

}  // namespace gitmem::schedule
