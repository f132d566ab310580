#pragma once

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"
#include "messages/requests/dream.hpp"

/// Conclusions that hold until one of their conditions comes true.
namespace gitmem::notes {

/// Invalidates each artifact of which a condition has come true: a date that it names
/// has come, or a file or folder that it names has changed since the conclusion was drawn.
result<std::vector<fact_change>> invalidate_artifacts(const workspace& where,
                                                      std::vector<operation>& operations);

}  // namespace gitmem::notes
