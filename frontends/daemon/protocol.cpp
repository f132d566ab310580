#include "frontends/daemon/protocol.hpp"

#include "config/limits.hpp"
#include "frontends/daemon/wire.hpp"

namespace gitmem::daemon {
namespace {

template <class Message>
std::string framed(const Message& message) {
  std::string body;
  wire::put(body, message);
  std::string bytes;
  wire::put(bytes, body);
  return bytes;
}

template <class Message>
result<std::optional<Message>> take(std::string& received) {
  constexpr auto header = sizeof(std::size_t);
  const auto size = wire::reader{received}.made<std::size_t>();
  if (size > limits::daemon_frame)
    return fail(errc::invalid, "a message is larger than the limit of {} MB",
                limits::daemon_frame >> 20);
  if (received.size() < header + size)
    return std::nullopt;
  wire::reader body{std::string_view{received}.substr(header, size)};
  auto message = body.made<Message>();
  if (!body.read_whole())
    return fail(errc::invalid, "a message is not of this build of gitmem");
  received.erase(0, header + size);
  return message;
}

}  // namespace

std::string frame(const call& message) {
  return framed(message);
}

std::string frame(const response& message) {
  return framed(message);
}

result<std::optional<call>> take_call(std::string& received) {
  return take<call>(received);
}

result<std::optional<response>> take_response(std::string& received) {
  return take<response>(received);
}

}  // namespace gitmem::daemon
