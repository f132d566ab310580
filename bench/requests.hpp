#pragma once

#include "bench/harness.hpp"

namespace gitmem::bench {

/// Times all of `requests.txt` in both homes. Prints the ten that are slowest in the larger, and
/// the ten that grow most.
result<void> compare_requests(const machine& small, const machine& large);

}  // namespace gitmem::bench
