#pragma once

#include <functional>
#include <memory>

#include "messages/base/error.hpp"

namespace gitmem::actors {

/// Gives the reply to one message, or nothing for a notification.
using rpc_handler = std::function<std::string(const std::string& message)>;

/// The MCP server's actor, for the thread that reads the client's pipe. A crash fails one message,
/// and the next is answered by a new actor.
class mcp_front {
 public:
  explicit mcp_front(const rpc_handler& handler);
  mcp_front(const mcp_front&) = delete;
  mcp_front& operator=(const mcp_front&) = delete;
  ~mcp_front();

  result<std::string> answer(std::string message);

 private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace gitmem::actors
