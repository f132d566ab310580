#include "frontends/mcp/open_calls.hpp"

#include <algorithm>

namespace gitmem::mcp {

bool open_calls::call::is_cancelled() const {
  return std::ranges::all_of(requests,
                             [](const auto& each) { return each.second.stop_requested(); });
}

open_calls::ticket open_calls::add(stop_sources requests, clock::duration patience) {
  const std::scoped_lock lock{guard_};
  calls_.emplace(next_, call{std::move(requests), patience});
  return next_++;
}

std::optional<open_calls::clock::time_point> open_calls::turn_of(ticket mine) const {
  clock::time_point turn;
  for (const auto& [number, earlier] : calls_) {
    if (number == mine)
      break;
    if (earlier.is_cancelled())
      continue;
    if (!earlier.began)
      return std::nullopt;
    turn = std::max(turn, *earlier.began + earlier.patience);
  }
  return turn;
}

void open_calls::wait_for_turn(ticket mine) {
  std::unique_lock lock{guard_};
  auto& own = calls_.at(mine);
  while (!own.is_cancelled()) {
    const auto turn = turn_of(mine);
    if (!turn)
      changed_.wait(lock);
    else if (clock::now() < *turn)
      changed_.wait_until(lock, *turn);
    else
      break;
  }
  own.began = clock::now();
  changed_.notify_all();
}

bool open_calls::finish(ticket mine) {
  const std::scoped_lock lock{guard_};
  calls_.erase(mine);
  changed_.notify_all();
  return calls_.empty();
}

void open_calls::cancel(const std::string& id) {
  const std::scoped_lock lock{guard_};
  for (auto& [number, each] : calls_)
    if (const auto found = each.requests.find(id); found != each.requests.end())
      found->second.request_stop();
  changed_.notify_all();
}

void open_calls::wait_for_all() {
  std::unique_lock lock{guard_};
  changed_.wait(lock, [this] { return calls_.empty(); });
}

}  // namespace gitmem::mcp
