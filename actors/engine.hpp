#pragma once

#include <memory>

#include "messages/base/error.hpp"
#include "messages/model/engine_status.hpp"
#include "messages/requests/job.hpp"

/// The way into the actors for the front ends.
namespace gitmem::actors {

/// A running actor system, for callers that are no actors. Any thread may use it.
class engine {
 public:
  engine();
  engine(const engine&) = delete;
  engine& operator=(const engine&) = delete;
  /// Lets a write in hand finish.
  ~engine();

  /// Returns at once. Both callbacks are called on another thread.
  void post(const job& work, const progress_sink& report,
            const std::function<void(const result<any_report>&)>& then);
  /// Without an id, every job.
  void cancel(const std::string& job_id = "");
  result<engine_status> status();

 private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace gitmem::actors
