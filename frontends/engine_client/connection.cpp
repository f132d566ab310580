#include "frontends/engine_client/connection.hpp"

#include <poll.h>
#include <sys/socket.h>

namespace gitmem::engine_client {

result<connection> connection::open(const config::home& home, const call& message,
                                    std::chrono::milliseconds patience) {
  GITMEM_TRY(auto socket, connect_to_daemon(home));
  connection opened{std::move(socket)};
  const auto bytes = frame(message);
  for (std::string_view unsent = bytes; !unsent.empty();) {
    const auto sent = ::send(opened.socket_.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
    if (sent >= 0)
      unsent.remove_prefix(static_cast<std::size_t>(sent));
    else if (errno != EAGAIN || !opened.wait_until_ready(POLLOUT, patience))
      return fail(errc::timeout, "the daemon does not take calls");
  }
  return opened;
}

result<std::optional<response>> connection::receive(std::chrono::milliseconds patience) {
  while (true) {
    GITMEM_TRY(auto message, take_response(received_));
    if (message || !wait_until_ready(POLLIN, patience))
      return message;
    std::array<char, 1 << 16> piece{};
    const auto count = ::recv(socket_.get(), piece.data(), piece.size(), 0);
    if (count <= 0)
      return fail(errc::crashed, "the daemon has gone");
    received_.append(piece.data(), static_cast<std::size_t>(count));
  }
}

bool connection::wait_until_ready(short event, std::chrono::milliseconds patience) const {
  pollfd ready{socket_.get(), event, 0};
  return ::poll(&ready, 1, static_cast<int>(patience.count())) > 0;
}

}  // namespace gitmem::engine_client
