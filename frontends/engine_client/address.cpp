#include "frontends/engine_client/address.hpp"

#include <unistd.h>

#include "config/json.hpp"
#include "config/version.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/process.hpp"
#include "storage/os/socket.hpp"

namespace gitmem::engine_client {
namespace {

constexpr auto socket_name = "daemon.sock";

fs::path identity_path(const config::home& home) {
  return home.state() / "daemon.json";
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
  return storage::listen_at(home.state() / socket_name);
}

void withdraw_socket(const config::home& home) {
  ::unlink((home.state() / socket_name).c_str());
}

result<storage::descriptor> connect_to_daemon(const config::home& home) {
  auto socket = storage::connect_to(home.state() / socket_name);
  if (!socket)
    return fail(errc::not_found, "no daemon is running; 'gitmem daemon start' starts one");
  if (read_identity(home).value_or(daemon_identity{}).build != current_build())
    return fail(errc::conflict,
                "the daemon is of another build; 'gitmem daemon start' replaces it");
  return socket;
}

}  // namespace gitmem::engine_client
