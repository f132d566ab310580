#include "frontends/mcp/serving.hpp"

#include <csignal>
#include <iostream>

#include "actors/mcp_front.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "frontends/mcp/roots.hpp"
#include "frontends/mcp/server.hpp"

namespace gitmem::mcp {
namespace {

/// How long later calls wait for this request. A short write is worth waiting for, since a script
/// may send a search for it right behind it.
std::chrono::seconds patience_for(const json& request) {
  const auto* chosen = find_tool(request["params"]["name"].text());
  const bool is_short_write =
      chosen != nullptr && chosen->effect != tool_effect::reads && !chosen->may_take_long;
  return std::chrono::seconds{is_short_write ? 5 : 1};
}

/// Calls of tools go to the actors. All else is answered on the spot.
class conversation {
 public:
  conversation(const fs::path& cwd, const invocation::job_runner& engine, permission allowed)
      : protocol_{cwd, engine, allowed}, roots_{needs_roots(cwd)} {}

  void run() {
    while (auto message = read_message(std::cin)) {
      const auto style = message->style;
      const auto next = roots_.take(std::move(*message));
      send(next.question, style);
      answer_all(next.to_answer);
    }
    answer_all(roots_.release());
    calls_.wait_for_all();
  }

 private:
  void answer_all(const std::vector<incoming>& messages) {
    protocol_.work_in(roots_.folders());
    for (const auto& [style, text] : messages)
      if (text)
        answer(*text, style);
      else
        send(refusal({}, rpc_error::invalid_request, text.error().message).dump(), style);
  }

  void answer(const std::string& text, framing style) {
    const auto message = json::parse_or_null(text);
    stop_sources requests;
    std::chrono::seconds patience{0};
    for (const auto& each : message.as_list())
      if (const auto method = each["method"].text(); method == "notifications/cancelled") {
        calls_.cancel(each["params"]["requestId"].dump());
      } else if (method == "tools/call") {
        requests.try_emplace(each["id"].dump());
        patience = std::max(patience, patience_for(each));
      }
    if (requests.empty())
      return send(protocol_.answer(text), style);
    const auto ticket = calls_.add(requests, patience);
    // The copy keeps the client's name and roots as they were when the call came.
    const auto work = [this, ticket, text, requests, protocol = protocol_]() mutable {
      calls_.wait_for_turn(ticket);
      return protocol.answer(text, requests);
    };
    actors_.post(work, [this, ticket, style, id = message["id"]](const result<std::string>& reply) {
      send(reply ? *reply : refusal(id, rpc_error::internal, reply.error().message).dump(), style);
      // A signal that came during a job was only noted, and `run` still waits for input.
      if (calls_.finish(ticket) && engine_client::interruption::happened())
        std::raise(SIGTERM);
    });
  }

  void send(std::string_view text, framing style) {
    const std::scoped_lock whole_messages{sending_};
    if (!text.empty())
      std::cout << frame(text, style) << std::flush;
  }

  server protocol_;
  roots roots_;
  open_calls calls_;
  std::mutex sending_;
  actors::mcp_front actors_;  ///< Last, so that its threads end before the rest.
};

}  // namespace

void serve(const fs::path& cwd, const invocation::job_runner& engine, permission allowed) {
  conversation{cwd, engine, allowed}.run();
}

}  // namespace gitmem::mcp
