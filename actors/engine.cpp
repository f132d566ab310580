#include "actors/engine.hpp"

#include "actors/interfaces/spawn.hpp"
#include "actors/runtime/host.hpp"
#include "storage/os/parallel.hpp"

namespace gitmem::actors {
namespace {

/// More than there are cores, so that a few long jobs leave room for short ones.
std::size_t parallel_jobs() {
  return std::max<std::size_t>(4, 2 * storage::core_count());
}

}  // namespace

struct engine::parts {
  host actors;
  std::shared_ptr<const supervisor_actor> supervisor = own(spawn_supervisor(
      actors.system(), spawn_pools(actors.system(), scheduler::shared_threads, parallel_jobs() + 1),
      parallel_jobs()));
};

engine::engine() : parts_{std::make_unique<parts>()} {}
engine::~engine() = default;

void engine::post(const job& work, const progress_sink& report,
                  const std::function<void(const result<any_report>&)>& then) {
  parts_->actors.post(*parts_->supervisor, job_order{work, {report}}, then);
}

void engine::cancel(const std::string& job_id) {
  parts_->actors.post(*parts_->supervisor, cancel_order{job_id}, [](const auto&) {});
}

result<engine_status> engine::status() {
  return parts_->actors.wait_for(*parts_->supervisor, status_order{});
}

}  // namespace gitmem::actors
