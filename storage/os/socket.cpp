#include "storage/os/socket.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "messages/base/id.hpp"

namespace gitmem::storage::inline os {
namespace {

descriptor without_blocking(int number) {
  if (number >= 0) {
    ::fcntl(number, F_SETFD, FD_CLOEXEC);
    ::fcntl(number, F_SETFL, O_NONBLOCK);
  }
  return descriptor{number};
}

/// Calls `bind` or `connect`. An address holds about a hundred bytes, so a longer path is reached
/// through a link to its folder, which lasts for this call.
result<descriptor> open_socket(const fs::path& path, auto attach) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const bool is_long = path.native().size() >= sizeof address.sun_path;
  const fs::path link = is_long ? "/tmp/gitmem-" + new_id() : "";
  if (is_long && ::symlink(path.parent_path().c_str(), link.c_str()) != 0)
    return system_failure("create", link);
  (is_long ? link / path.filename() : path)
      .native()
      .copy(address.sun_path, sizeof address.sun_path - 1);
  result<descriptor> socket = without_blocking(::socket(AF_UNIX, SOCK_STREAM, 0));
  if (!*socket ||
      attach(socket->get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    socket = system_failure("use", path);
  if (is_long)
    ::unlink(link.c_str());
  return socket;
}

}  // namespace

result<descriptor> listen_at(const fs::path& path) {
  GITMEM_TRY(auto socket, open_socket(path, ::bind));
  // Nobody can connect before `listen`, so the socket is never open to others.
  if (::chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || ::listen(socket.get(), SOMAXCONN) != 0)
    return system_failure("listen on", path);
  return socket;
}

result<descriptor> connect_to(const fs::path& path) {
  return open_socket(path, ::connect);
}

descriptor accept_from(const descriptor& listener) {
  return without_blocking(::accept(listener.get(), nullptr, nullptr));
}

}  // namespace gitmem::storage::inline os
