#include "frontends/engine_client/protocol.hpp"

#include "config/limits.hpp"
#include "messages/requests/requests.hpp"
#include "storage/os/bytes.hpp"

namespace gitmem::storage::inline os::bytes {

/// A request or a report goes by its request's position among all kinds. Only programs of one
/// build talk to each other.
template <class Message>
  requires std::same_as<Message, any_request> || std::same_as<Message, any_report>
struct codec<Message> {
  template <class Request>
  using content =
      std::conditional_t<std::same_as<Message, any_request>, Request, typename Request::report>;

  static void put(writer& out, const Message& message) {
    any_request::any_kind([&]<class Request>(std::size_t position) {
      const auto* held = message.template as<content<Request>>();
      if (held != nullptr) {
        out.put_size(position);
        out.put(*held);
      }
      return held != nullptr;
    });
  }

  static void take(reader& in, Message& message) {
    const auto kind = in.take_size();
    const bool is_known = any_request::any_kind([&]<class Request>(std::size_t position) {
      if (position == kind)
        message = in.template made<content<Request>>();
      return position == kind;
    });
    in.require(is_known);
  }
};

}  // namespace gitmem::storage::inline os::bytes

namespace gitmem::engine_client {
namespace {

template <class Message>
std::string framed(const Message& message) {
  storage::bytes::writer body;
  body.put(message);
  storage::bytes::writer header;
  header.put(body.written.size());
  return header.written + body.written;
}

template <class Message>
result<std::optional<Message>> take(std::string& received) {
  constexpr auto header = sizeof(std::size_t);
  const auto size = storage::bytes::reader{received}.made<std::size_t>();
  if (size > limits::daemon_frame)
    return fail(errc::invalid, "a message is larger than the limit of {} MB",
                limits::daemon_frame >> 20);
  if (received.size() < header + size)
    return std::nullopt;
  storage::bytes::reader body{std::string_view{received}.substr(header, size)};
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

}  // namespace gitmem::engine_client
