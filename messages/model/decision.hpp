#pragma once

#include <vector>

#include "messages/model/changeset.hpp"

/// What a step of the pipeline returns in place of writing.
namespace gitmem::inline model {

/// What a step wants written, in this order, and what to report once it is. If a changeset meets a
/// conflict, the step is asked again.
template <class Report>
struct decision {
  std::vector<changeset> changes;
  Report report;
};

}  // namespace gitmem::inline model
