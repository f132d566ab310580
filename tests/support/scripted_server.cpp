#include "tests/support/scripted_server.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include <httplib.h>

namespace gitmem::test {

scripted_reply model_says(const heard_request& request, const std::string& text) {
  const auto model = request.payload()["model"];
  if (request.path.ends_with("/messages"))
    return {.body =
                json::object(
                    {{"type", "message"},
                     {"model", model},
                     {"content", json::array({json::object({{"type", "text"}, {"text", text}})})},
                     {"stop_reason", "end_turn"},
                     {"usage", json::object({{"input_tokens", 100}, {"output_tokens", 20}})}})
                    .dump()};
  const auto message = json::object({{"role", "assistant"}, {"content", text}});
  return {.body =
              json::object(
                  {{"model", model},
                   {"choices",
                    json::array({json::object({{"message", message}, {"finish_reason", "stop"}})})},
                   {"usage", json::object({{"prompt_tokens", 100}, {"completion_tokens", 20}})}})
                  .dump()};
}

struct scripted_server::state {
  script answer;
  httplib::Server server;
  int port = 0;
  std::thread listener;
  std::mutex guard;
  std::condition_variable ending;
  bool has_ended = false;
  std::vector<heard_request> heard;

  void serve(const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock{guard};
    auto& noted = heard.emplace_back(heard_request{.path = request.path, .body = request.body});
    for (const auto& [header, value] : request.headers)
      noted.headers[lower(header)] = value;
    const auto reply = answer(noted);
    ending.wait_for(lock, reply.delay, [this] { return has_ended; });
    response.status = reply.status;
    for (const auto& [header, value] : reply.headers)
      response.set_header(header, value);
    if (!reply.is_cut_off)
      return response.set_content(reply.body, "application/json");
    response.set_content_provider(
        reply.body.size(), "application/json",
        [body = reply.body](std::size_t, std::size_t, httplib::DataSink& sink) {
          sink.write(body.data(), body.size() / 2);
          return false;
        });
  }
};

scripted_server::scripted_server(script answer) : state_{std::make_unique<state>()} {
  state_->answer = std::move(answer);
  const auto serve = [this](const httplib::Request& request, httplib::Response& response) {
    state_->serve(request, response);
  };
  state_->server.Post(".*", serve).Get(".*", serve);
  state_->port = state_->server.bind_to_any_port("127.0.0.1");
  state_->listener = std::thread{[this] { state_->server.listen_after_bind(); }};
  // `stop` does nothing to a server that has not begun to listen.
  while (state_->port > 0 && !state_->server.is_running())
    std::this_thread::yield();
}

scripted_server::scripted_server(const std::string& text)
    : scripted_server{
          script{[text](const heard_request& request) { return model_says(request, text); }}} {}

scripted_server::~scripted_server() {
  {
    const std::lock_guard lock{state_->guard};
    state_->has_ended = true;
  }
  state_->ending.notify_all();
  state_->server.stop();
  state_->listener.join();
}

std::string scripted_server::url() const {
  return format("http://127.0.0.1:{}", state_->port);
}

std::vector<heard_request> scripted_server::heard() const {
  const std::lock_guard lock{state_->guard};
  return state_->heard;
}

}  // namespace gitmem::test
