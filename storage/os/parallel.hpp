#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

/// Spreads independent pieces of one step over the processor's cores.
namespace gitmem::storage::inline os {

inline std::size_t core_count() {
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Calls `work(n)` once for each `n` below `count`. One piece starts no thread.
void in_parallel(std::size_t count, const auto& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_pieces = [&] {
    for (auto n = next++; n < count; n = next++)
      work(n);
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(count, core_count()))
    helpers.push_back(std::async(std::launch::async, take_pieces));
  take_pieces();
  for (auto& each : helpers)
    each.get();
}

}  // namespace gitmem::storage::inline os
