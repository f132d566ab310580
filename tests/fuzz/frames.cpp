// The input is what arrives on the daemon's socket, in either direction.

#include <cstring>

#include "frontends/engine_client/protocol.hpp"
#include "messages/requests/requests.hpp"
#include "tests/fuzz/targets.hpp"

namespace gitmem::fuzz {
namespace {

using namespace engine_client;

constexpr auto header = sizeof(std::size_t);

/// Whether the bytes start with a message.
bool check_taking(auto take, const std::string& bytes) {
  auto rest = bytes;
  const auto message = take(rest);
  if (!message || !*message) {
    require(rest == bytes, "nothing is consumed without a message");
    return false;
  }
  const auto written = frame(**message);
  auto early = written.substr(0, stable_hash(written) % written.size());
  const auto unfinished = take(early);
  require(unfinished && !*unfinished, "a part of a frame waits for the rest");
  auto received = written + "next";
  const auto again = take(received);
  require(again && *again && frame(**again) == written, "a message that was sent reads the same");
  require(received == "next", "a frame takes nothing of the next");
  return true;
}

}  // namespace

void check_frames(std::string_view input) {
  // Hardly any mutation leaves a frame whole, so its length is corrected and its end filled up.
  constexpr std::size_t most_filled = 24;
  std::string bytes{input};
  for (std::size_t filled = 0; filled <= most_filled; ++filled) {
    const bool is_call = check_taking(engine_client::take_call, bytes);
    if (check_taking(engine_client::take_response, bytes) || is_call || bytes.size() < header)
      return;
    bytes.resize(input.size() + filled);
    const auto size = bytes.size() - header;
    std::memcpy(bytes.data(), &size, header);
  }
}

strings frame_seeds() {
  strings seeds{frame(call{status_call{}}), frame(engine_client::daemon_status{}),
                frame(progress{"shop", "gather"}), frame(error{errc::refused, "no"})};
  any_request::any_kind([&]<class Request>(std::size_t /*position*/) {
    seeds.push_back(frame(call{job{.id = "1", .env = {{{"HOME", "/h"}}}, .request = Request{}}}));
    seeds.push_back(frame(engine_client::response{any_report{typename Request::report{}}}));
    return false;
  });
  return seeds;
}

}  // namespace gitmem::fuzz
