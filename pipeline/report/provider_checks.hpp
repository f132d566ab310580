#pragma once

#include "pipeline/report/doctor.hpp"

namespace gitmem::report {

/// Hints at models and embeddings that are configured and do not work. It asks no provider.
void check_providers(const workspace& where, problems& found);

}  // namespace gitmem::report
