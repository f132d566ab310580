#pragma once

#include "config/paths.hpp"
#include "storage/os/files.hpp"

/// How a home's daemon is found.
namespace gitmem::engine_client {

/// `gitmem-engine`, which lies beside every name of the thin program.
fs::path engine_program();
/// Differs between any two builds of the engine.
std::string current_build();

/// Whether `UMX_DAEMON` allows using one. Work under `UMX_NOW` does without: a daemon has one
/// clock.
bool daemon_allowed(const environment& env);

/// Held by the daemon for as long as it lives.
fs::path lock_path(const config::home& home);
fs::path log_path(const config::home& home);

struct daemon_identity {
  int pid = 0;
  std::string build;
};
/// What the last daemon said of itself. It may be dead.
std::optional<daemon_identity> read_identity(const config::home& home);

/// Replaces a stale socket, and announces this process. The caller must hold the daemon's lock.
result<storage::descriptor> listen_on_socket(const config::home& home);
/// Lets no further client in. Those that have connected can still be accepted.
void withdraw_socket(const config::home& home);

/// Never waits. Fails with `not_found` if no daemon listens, and `conflict` if one of another build
/// does.
result<storage::descriptor> connect_to_daemon(const config::home& home);

}  // namespace gitmem::engine_client
