// Linux only: the socket is named through /proc, so that a home's path may be of any length.

#include "frontends/engine_client/address.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "config/json.hpp"
#include "config/version.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/process.hpp"

namespace gitmem::engine_client {
namespace {

constexpr auto socket_name = "daemon.sock";

fs::path identity_path(const config::home& home) {
  return home.state() / "daemon.json";
}

/// Calls `bind` or `connect` with a new socket and the home's address.
result<storage::descriptor> open_socket(const config::home& home, auto attach) {
  GITMEM_TRY(const auto folder, storage::open_file(home.state(), O_PATH | O_DIRECTORY));
  sockaddr_un address{.sun_family = AF_UNIX};
  format("/proc/self/fd/{}/{}", folder.get(), socket_name)
      .copy(address.sun_path, sizeof address.sun_path - 1);
  storage::descriptor socket{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
  if (!socket ||
      attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return storage::system_failure("use", home.state() / socket_name);
  return socket;
}

}  // namespace

fs::path engine_program() {
  return storage::own_program().replace_filename("gitmem-engine");
}

std::string current_build() {
  const auto stamp = storage::stamp_of(engine_program()).value_or(file_stamp{});
  return format("{}-{}-{}", config::version(), stamp.size, stamp.modified_ns);
}

bool daemon_allowed(const environment& env) {
  return env["UMX_NOW"].empty() &&
         !contains(strings{"off", "0", "false", "no"}, lower(env["UMX_DAEMON"]));
}

fs::path lock_path(const config::home& home) {
  return home.state() / "daemon.lock";
}

fs::path log_path(const config::home& home) {
  return home.state() / "daemon.log";
}

std::optional<daemon_identity> read_identity(const config::home& home) {
  const auto stored = storage::read_json(identity_path(home));
  const auto pid = stored["pid"].integer();
  if (!pid)
    return std::nullopt;
  return daemon_identity{static_cast<int>(*pid), stored["build"].text()};
}

result<storage::descriptor> listen_on_socket(const config::home& home) {
  withdraw_socket(home);
  GITMEM_CHECK(storage::replace_file(
      identity_path(home), json::object({{"pid", ::getpid()}, {"build", current_build()}}).dump()));
  GITMEM_TRY(auto socket, open_socket(home, ::bind));
  const auto path = home.state() / socket_name;
  // Nobody can connect before `listen`, so the socket is never open to others.
  if (::chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || ::listen(socket.get(), SOMAXCONN) != 0)
    return storage::system_failure("listen on", path);
  return socket;
}

void withdraw_socket(const config::home& home) {
  ::unlink((home.state() / socket_name).c_str());
}

result<storage::descriptor> connect_to_daemon(const config::home& home) {
  auto socket = open_socket(home, ::connect);
  if (!socket)
    return fail(errc::not_found, "no daemon is running; 'gitmem daemon start' starts one");
  if (read_identity(home).value_or(daemon_identity{}).build != current_build())
    return fail(errc::conflict,
                "the daemon is of another build; 'gitmem daemon start' replaces it");
  return socket;
}

}  // namespace gitmem::engine_client
