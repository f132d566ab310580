#pragma once

#include "pipeline/sync/scrubber.hpp"
#include "pipeline/sync/steps.hpp"

namespace gitmem::sync {

/// The repo's private, secret and quarantined facts, and the values of `gitmem secret`; but none
/// that a shared fact says too. `in_history` adds what old summaries quote though no shared fact
/// ever said it, which finds the private facts that have since been forgotten.
result<private_texts> find_private_texts(const run& current, bool in_history);

}  // namespace gitmem::sync
