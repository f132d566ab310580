#pragma once

#include <functional>
#include <memory>

#include "messages/base/error.hpp"

namespace gitmem::actors {

/// The MCP server's actors, for the thread that reads the client's pipe. Each call has a worker of
/// its own, so a long one holds up no other, and a crash fails that call alone.
class mcp_front {
 public:
  mcp_front();
  mcp_front(const mcp_front&) = delete;
  mcp_front& operator=(const mcp_front&) = delete;
  ~mcp_front();

  /// Returns at once. Calls begin in their order, and both functions run on other threads.
  void post(std::function<std::string()> answer,
            const std::function<void(const result<std::string>&)>& then);

 private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace gitmem::actors
