#pragma once

#include "bench/harness.hpp"

namespace gitmem::bench {

/// `gitmem view`, for as long as this lasts.
class running_viewer {
 public:
  explicit running_viewer(const machine& box) : box_{box} {}
  running_viewer(const running_viewer&) = delete;
  running_viewer& operator=(const running_viewer&) = delete;
  ~running_viewer();

  result<void> start();
  /// Times it from connecting to the last byte, by curl's own clock.
  result<timed_run> ask(const std::string& request) const;

 private:
  const machine& box_;
  int process_ = 0;
  std::string address_;
};

}  // namespace gitmem::bench
