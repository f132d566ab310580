#include "frontends/viewer/server.hpp"

#include <csignal>
#include <future>
#include <random>

#include <httplib.h>
#include <nettle/memops.h>

#include "config/embedded.hpp"
#include "config/limits.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "frontends/viewer/api.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::viewer {
namespace {

constexpr auto loopback = "127.0.0.1";
constexpr std::size_t token_length = 32;
constexpr std::size_t highest_port = 65535;

const httplib::Headers safety_headers{
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cache-Control", "no-store"}};

struct page_address {
  int port = 0;
  std::string token;
};

std::string random_token() {
  std::random_device source;
  std::string token;
  while (token.size() < token_length)
    token += format("{:08x}", source());
  return token;
}

/// Whoever holds a port between two runs is sent its token by a bookmark, and can leave a script
/// under its origin. So an address outlasts its run only on a port that the user has chosen.
result<page_address> bind_page(httplib::Server& server, const fs::path& file, const serving& how) {
  if (how.port > highest_port)
    return fail(errc::usage, "a port is at most {}", highest_port);
  const auto port = static_cast<int>(how.port.value_or(0));
  if (port == 0) {
    const page_address bound{server.bind_to_any_port(loopback), random_token()};
    if (bound.port <= 0)
      return fail(errc::io, "cannot listen on {}", loopback);
    return bound;
  }
  if (!server.bind_to_port(loopback, port))
    return fail(errc::io, "cannot listen on port {}; another program may have it", port);
  const auto last = storage::read_json(file);
  page_address bound{port, last["token"].text()};
  if (how.new_token || last["port"].integer() != port || bound.token.size() != token_length)
    bound.token = random_token();
  if (storage::is_folder(file.parent_path()))
    std::ignore = storage::replace_file(
        file, json::object({{"port", bound.port}, {"token", bound.token}}).dump() + '\n');
  return bound;
}

/// By a provider, since httplib would spend half a second on compressing a plain body.
void respond(httplib::Response& response, int status, std::string body, const char* type) {
  response.status = status;
  const auto size = body.size();
  response.set_content_provider(
      size, type, [held = std::move(body)](std::size_t at, std::size_t length, auto& sink) {
        return sink.write(held.data() + at, length);
      });
}

void respond(httplib::Response& response, const result<json>& answer) {
  static const std::map<errc, int> statuses{{errc::usage, 400},
                                            {errc::invalid, 400},
                                            {errc::not_found, 404},
                                            {errc::refused, 403},
                                            {errc::conflict, 409}};
  constexpr auto type = "application/json";
  if (answer) {
    respond(response, 200, answer->dump(), type);
    return;
  }
  const auto known = statuses.find(answer.error().code);
  respond(response, known == statuses.end() ? 500 : known->second,
          json::object({{"error", answer.error().message}}).dump(), type);
}

void respond_with_file(httplib::Response& response, const std::string& name) {
  static const std::map<std::string, const char*> types{{".html", "text/html; charset=utf-8"},
                                                        {".js", "text/javascript; charset=utf-8"},
                                                        {".css", "text/css; charset=utf-8"},
                                                        {".svg", "image/svg+xml"}};
  const auto type = types.find(fs::path{name}.extension());
  if (const auto file = config::find_embedded("viewer/" + name); file && type != types.end())
    respond(response, 200, std::string{*file}, type->second);
  else
    respond(response, fail(errc::not_found, "there is no such file"));
}

struct refusal {
  int status = 403;
  const char* reason = "";
};

/// Judges a request by its head alone, before any of its body is read.
std::optional<refusal> refusal_of(const httplib::Request& request, const page_address& address) {
  const auto host = request.get_header_value("Host");
  if (host != format("{}:{}", loopback, address.port) &&
      host != format("localhost:{}", address.port))
    return refusal{403, "This server answers to 127.0.0.1 and localhost only."};
  const bool writes = request.method == "POST";
  if ((writes || request.has_header("Origin")) &&
      request.get_header_value("Origin") != "http://" + host)
    return refusal{403, "This server answers its own page only."};
  const auto prefix = format("/{}/", address.token);
  if (request.path.size() < prefix.size() ||
      memeql_sec(request.path.data(), prefix.data(), prefix.size()) == 0)
    return refusal{403,
                   "The token is missing or wrong. Open the address that 'gitmem view' printed."};
  if (!writes && request.method != "GET" && request.method != "HEAD")
    return refusal{405, "Only GET and POST are taken."};
  // httplib's own limit holds for neither a chunked nor a compressed body.
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (writes && !request.has_header("Content-Length")))
    return refusal{411, "A body must come plain, with its length."};
  if (request.get_header_value<std::uint64_t>("Content-Length") > limits::viewer_request)
    return refusal{413, "A request may have 64 KiB at most."};
  return std::nullopt;
}

void add_routes(httplib::Server& server, backend& at, const page_address& address) {
  using httplib::Request;
  using httplib::Response;
  using enum httplib::Server::HandlerResponse;
  server.set_pre_routing_handler([&address](const Request& request, Response& response) {
    const auto refused = refusal_of(request, address);
    if (refused)
      respond(response, refused->status, format("{}\n", refused->reason), "text/plain");
    return refused ? Handled : Unhandled;
  });
  server.Get(R"(/\w+/api/(\w+))", [&at](const Request& request, Response& response) {
    const parameters given{request.params.begin(), request.params.end()};
    respond(response, answer_read(request.matches[1].str(), given, at));
  });
  server.Post(R"(/\w+/api/(\w+))", [&at](const Request& request, Response& response) {
    respond(response, json::parse(request.body).and_then([&](const json& body) {
      return answer_write(request.matches[1].str(), body, at);
    }));
  });
  server.Get(R"(/\w+/([\w./-]{0,100}))", [](const Request& request, Response& response) {
    const auto name = request.matches[1].str();
    respond_with_file(response, name.empty() ? "index.html" : name);
  });
}

}  // namespace

result<void> serve(backend& at, const config::home& home, const serving& how) {
  const engine_client::interruption until_interrupted;
  std::signal(SIGPIPE, SIG_IGN);
  httplib::Server server;
  server.set_default_headers(safety_headers);
  server.set_tcp_nodelay(true);
  // A refused body is never read, so what follows on its connection cannot be taken as a request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  // httplib would set SO_REUSEPORT, which lets a second program listen on the same port.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  GITMEM_TRY(const auto address, bind_page(server, home.state() / "viewer.json", how));
  add_routes(server, at, address);
  auto listening = std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  how.on_ready(format("http://{}:{}/{}/", loopback, address.port, address.token));
  while (listening.wait_for(std::chrono::milliseconds{100}) != std::future_status::ready)
    if (engine_client::interruption::happened())
      server.stop();
  if (!engine_client::interruption::happened())
    return fail(errc::io, "the server can no longer accept connections");
  return {};
}

}  // namespace gitmem::viewer
