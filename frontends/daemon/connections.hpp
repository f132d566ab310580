#pragma once

#include "frontends/engine_client/protocol.hpp"
#include "storage/os/events/event_loop.hpp"

/// The daemon's socket and its clients.
namespace gitmem::daemon {

using caller = std::uint64_t;

/// The daemon's end of its clients' connections. No client can make it wait.
class connections {
 public:
  connections(storage::event_loop& loop, storage::descriptor listener,
              std::function<void(caller, engine_client::call)> on_call,
              std::function<void(caller)> on_hang_up);
  connections(const connections&) = delete;
  connections& operator=(const connections&) = delete;
  ~connections();

  /// Does nothing for a caller that has gone.
  void send(caller to, const engine_client::response& message);
  /// Takes in those who have connected by now, with what they have sent.
  void accept_waiting();
  /// Whether every reply has gone out.
  bool is_flushed() const;

 private:
  struct line {
    storage::descriptor socket;
    std::string received;
    std::string unsent;
  };

  void serve(caller who);
  /// False once the client has closed its end.
  static bool receive(line& client);
  void flush(caller who);
  void hang_up(caller who);

  storage::event_loop& loop_;
  storage::descriptor listener_;
  std::function<void(caller, engine_client::call)> on_call_;
  std::function<void(caller)> on_hang_up_;
  std::map<caller, line> lines_;
  caller last_caller_ = 0;
};

}  // namespace gitmem::daemon
