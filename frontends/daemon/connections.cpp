#include "frontends/daemon/connections.hpp"

#include <algorithm>

#include <sys/socket.h>

#include "storage/os/socket.hpp"

namespace gitmem::daemon {

connections::connections(storage::event_loop& loop, storage::descriptor listener,
                         std::function<void(caller, engine_client::call)> on_call,
                         std::function<void(caller)> on_hang_up)
    : loop_{loop},
      listener_{std::move(listener)},
      on_call_{std::move(on_call)},
      on_hang_up_{std::move(on_hang_up)} {
  loop_.watch(listener_.get(), storage::socket_interest::reading, [this] { accept_waiting(); });
}

connections::~connections() {
  loop_.unwatch(listener_.get());
  for (const auto& [who, client] : lines_)
    loop_.unwatch(client.socket.get());
}

void connections::accept_waiting() {
  while (auto socket = storage::accept_from(listener_)) {
    lines_[++last_caller_].socket = std::move(socket);
    serve(last_caller_);
  }
}

void connections::send(caller to, const engine_client::response& message) {
  const auto client = lines_.find(to);
  // Steps may be dropped, so a client that has been stopped cannot fill the memory.
  const auto* step = std::get_if<progress>(&message);
  const bool is_passing = (step != nullptr && step->notice.empty()) ||
                          std::holds_alternative<engine_client::log_line>(message);
  if (client == lines_.end() || (is_passing && !client->second.unsent.empty()))
    return;
  client->second.unsent += engine_client::frame(message);
  flush(to);
}

bool connections::is_flushed() const {
  return std::ranges::all_of(lines_,
                             [](const auto& client) { return client.second.unsent.empty(); });
}

void connections::serve(caller who) {
  auto& client = lines_.at(who);
  const bool is_open = receive(client);
  auto message = engine_client::take_call(client.received);
  if (message && *message)
    on_call_(who, std::move(**message));
  if (is_open && message)
    flush(who);
  else
    hang_up(who);
}

bool connections::receive(line& client) {
  std::array<char, 1 << 16> piece{};
  ssize_t count = 0;
  while ((count = ::recv(client.socket.get(), piece.data(), piece.size(), 0)) > 0)
    client.received.append(piece.data(), static_cast<std::size_t>(count));
  return count < 0 && errno == EAGAIN;
}

void connections::flush(caller who) {
  auto& [socket, received, unsent] = lines_.at(who);
  const auto sent = ::send(socket.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
  if (sent >= 0 || errno != EAGAIN)
    unsent.erase(0, sent >= 0 ? static_cast<std::size_t>(sent) : unsent.size());
  using enum storage::socket_interest;
  loop_.watch(socket.get(), unsent.empty() ? reading : reading_and_writing,
              [this, who] { serve(who); });
}

void connections::hang_up(caller who) {
  loop_.unwatch(lines_.at(who).socket.get());
  lines_.erase(who);
  on_hang_up_(who);
}

}  // namespace gitmem::daemon
