#pragma once

#include "frontends/viewer/backend.hpp"

/// The viewer's HTTP server.
namespace gitmem::viewer {

struct serving {
  std::optional<std::size_t> port;  ///< By default any that is free.
  bool new_token = false;
  /// Called with the page's address once it can be reached.
  std::function<void(const std::string& url)> on_ready;
};

/// Serves the page on loopback until Ctrl-C or SIGTERM.
result<void> serve(backend& at, const config::home& home, const serving& how);

}  // namespace gitmem::viewer
