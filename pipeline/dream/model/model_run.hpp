#pragma once

#include <functional>
#include <memory>

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"
#include "messages/requests/models.hpp"

/// Puts a dream's questions to a model, one at a time.
namespace gitmem::dream::model {

/// One job's questions to a model, as far as they have come.
struct model_run {
  model_report report;
  std::vector<changeset> changes;  ///< To be written before the next question.
  bool has_advice = false;         ///< A dream should follow.
  bool is_over = false;
  std::size_t sessions = 0;
  std::size_t sessions_read = 0;
  /// Keeps other jobs and processes from asking the same.
  std::shared_ptr<const void> lock;
};

/// Whether the user has chosen a model for this request.
bool is_wanted(const model_request& request, const workspace& where);

/// Asks the next question, and blocks until it is answered. A provider's failure ends the run,
/// and is only a `problem` in its report.
result<model_run> ask_next(model_run so_far, const model_request& request, const workspace& where,
                           const std::function<bool()>& is_cancelled);

}  // namespace gitmem::dream::model
