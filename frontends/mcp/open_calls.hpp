#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>

#include "messages/base/text.hpp"

/// The order and the cancellation of the calls that a client has not had answered yet.
namespace gitmem::mcp {

/// By the JSON of each request's id. A batch has several.
using stop_sources = std::map<std::string, std::stop_source>;

/// A call waits for those before it, and so sees what they wrote, but not for one that takes long.
/// Any thread may use it.
class open_calls {
 public:
  using clock = std::chrono::steady_clock;
  using ticket = std::size_t;

  /// Later calls wait for this one until it has run for `patience`.
  ticket add(stop_sources requests, clock::duration patience);
  /// Returns early if the call is cancelled.
  void wait_for_turn(ticket mine);
  /// Whether that was the last.
  bool finish(ticket mine);
  /// An id that is unknown, or answered already, is ignored.
  void cancel(const std::string& id);
  void wait_for_all();

 private:
  struct call {
    stop_sources requests;
    clock::duration patience;
    std::optional<clock::time_point> began;

    bool is_cancelled() const;
  };

  /// When the calls before it stop holding it up; nothing while one of them has not begun.
  std::optional<clock::time_point> turn_of(ticket mine) const;

  std::mutex guard_;
  std::condition_variable changed_;
  std::map<ticket, call> calls_;
  ticket next_ = 0;
};

}  // namespace gitmem::mcp
