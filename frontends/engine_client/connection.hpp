#pragma once

#include "frontends/engine_client/address.hpp"
#include "frontends/engine_client/protocol.hpp"

/// A client's connection to the daemon.
namespace gitmem::engine_client {

/// A client's end of one call.
class connection {
 public:
  /// Fails with `timeout` if the daemon has not taken the call within `patience`.
  static result<connection> open(const config::home& home, const call& message,
                                 std::chrono::milliseconds patience);

  /// Nothing if `patience` runs out first. Fails with `crashed` if the daemon hangs up.
  result<std::optional<response>> receive(std::chrono::milliseconds patience);

 private:
  explicit connection(storage::descriptor socket) : socket_{std::move(socket)} {}
  bool wait_until_ready(short event, std::chrono::milliseconds patience) const;

  storage::descriptor socket_;
  std::string received_;
};

}  // namespace gitmem::engine_client
