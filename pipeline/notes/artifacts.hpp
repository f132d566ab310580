#pragma once

#include "pipeline/dream/gather/gather.hpp"

namespace gitmem::notes {

/// Has the dream invalidate each artifact of which a condition has come true: a date that it names
/// has come, or a file or folder that it names has changed since the conclusion was drawn.
result<void> invalidate_artifacts(dream::gather::gathered& dream);

}  // namespace gitmem::notes
