#pragma once

#include <optional>
#include <variant>

#include "messages/base/error.hpp"
#include "messages/base/time.hpp"
#include "messages/model/engine_status.hpp"
#include "messages/requests/job.hpp"

/// The messages on the daemon's socket.
namespace gitmem::engine_client {

struct status_call {};
/// Asks for the log's lines as they are written, until the connection closes.
struct follow_call {};
/// What a client sends, once for each connection. Hanging up cancels a job that it waits for.
using call = std::variant<job, status_call, follow_call>;

struct daemon_status {
  int pid = 0;
  timestamp started;
  bool is_service = false;
  std::size_t watched_folders = 0;
  engine_status engine;
};
struct log_line {
  std::string text;
};
/// What the daemon sends back. `progress` and `log_line` are followed by more.
using response = std::variant<progress, log_line, any_report, daemon_status, error>;

/// A message with its length in front.
std::string frame(const call& message);
std::string frame(const response& message);

/// Takes the first frame off the bytes received so far; nothing while it is incomplete.
result<std::optional<call>> take_call(std::string& received);
result<std::optional<response>> take_response(std::string& received);

}  // namespace gitmem::engine_client
