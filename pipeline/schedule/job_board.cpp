#include "pipeline/schedule/job_board.hpp"

#include <algorithm>

#include "messages/requests/capture.hpp"
#include "messages/requests/home.hpp"
#include "messages/requests/models.hpp"
#include "messages/requests/sync.hpp"
#include "messages/requests/upkeep.hpp"

namespace gitmem::schedule {
namespace {

/// A resend follows within moments, so few outcomes need to be kept.
constexpr std::size_t remembered_outcomes = 64;

}  // namespace

bool is_end_of_turn(const job& work) {
  const auto* catch_up = work.request.as<catch_up_request>();
  return work.in_background &&
         (work.request.is<collect_request>() || (catch_up != nullptr && catch_up->tool));
}

bool is_same_work(const job& one, const job& other) {
  if (!one.in_background || !other.in_background || one.cwd != other.cwd)
    return false;
  const auto* first = one.request.as<catch_up_request>();
  const auto* second = other.request.as<catch_up_request>();
  if (first != nullptr && second != nullptr)
    return first->tool == second->tool && first->transcript == second->transcript &&
           first->then_syncs == second->then_syncs;
  if (one.request.is<sync_request>() && other.request.is<sync_request>())
    return *one.request.as<sync_request>() == *other.request.as<sync_request>();
  return one.request.is<index_request>() && other.request.is<index_request>() &&
         *one.request.as<index_request>() == *other.request.as<index_request>();
}

std::string job_board::add(const job& work) {
  if (is_running(work.id))
    return work.id;
  for (const auto& earlier : waiting_)
    if (earlier.id == work.id || is_same_work(earlier, work))
      return earlier.id;
  waiting_.push_back(work);
  ++projects_[work.project].waiting;
  return work.id;
}

bool job_board::may_start(const job& work) const {
  if (!work.in_background)
    return true;
  std::size_t busy = 0;
  for (const auto& [id, other] : running_) {
    if (other.waits_for_a_provider || (is_end_of_turn(work) && !other.is_end_of_turn))
      continue;
    // Every project's upkeep falls due at once, and must not crowd out other work.
    if (other.project == work.project || work.request.is<upkeep_request>())
      return false;
    ++busy;
  }
  return busy < background_slots_;
}

std::optional<job> job_board::start_next() {
  const auto next =
      std::ranges::find_if(waiting_, [this](const job& work) { return may_start(work); });
  if (next == waiting_.end())
    return std::nullopt;
  auto work = std::move(*next);
  waiting_.erase(next);
  // The project has had its turn, so its other jobs go behind everyone else's.
  std::ranges::stable_partition(waiting_,
                                [&](const job& other) { return other.project != work.project; });
  running_[work.id] = {work.project, work.in_background, std::chrono::steady_clock::now(),
                       is_end_of_turn(work)};
  auto& project = projects_[work.project];
  --project.waiting;
  ++project.running;
  return work;
}

void job_board::reached(const std::string& id, const progress& step) {
  if (const auto running = running_.find(id); running != running_.end()) {
    projects_[running->second.project].step = step.step;
    running->second.waits_for_a_provider =
        step.step == waiting_for_a_model || step.step == waiting_for_vectors;
  }
}

void job_board::finish(const std::string& id, const result<any_report>& outcome) {
  if (const auto waiting = std::ranges::find(waiting_, id, &job::id); waiting != waiting_.end()) {
    --projects_[waiting->project].waiting;
    waiting_.erase(waiting);
  }
  const auto ended = running_.extract(id);
  if (ended.empty())
    return;
  auto& project = projects_[ended.mapped().project];
  if (--project.running == 0)
    project.step.clear();
  ++(outcome ? project.finished : project.failed);
  project.busy += std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::steady_clock::now() - ended.mapped().began);
  if (!outcome)
    project.last_error = outcome.error().message;
  if (outcome && !ended.mapped().in_background)
    recent_.emplace_back(id, outcome);
  if (recent_.size() > remembered_outcomes)
    recent_.pop_front();
}

const result<any_report>* job_board::outcome_of(const std::string& id) const {
  const auto found = std::ranges::find(recent_, id, &decltype(recent_)::value_type::first);
  return found == recent_.end() ? nullptr : &found->second;
}

std::vector<project_activity> job_board::activity() const {
  std::vector<project_activity> all;
  for (const auto& [name, project] : projects_)
    all.emplace_back(project).project = name;
  return all;
}

}  // namespace gitmem::schedule
