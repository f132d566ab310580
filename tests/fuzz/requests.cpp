// The input is a hook's payload, and also what an MCP client sends.

#include <sstream>

#include "frontends/hooks/protocol.hpp"
#include "frontends/mcp/framing.hpp"
#include "frontends/mcp/server.hpp"
#include "tests/fuzz/targets.hpp"

namespace gitmem::fuzz {
namespace {

void check_hook(const config::client& caller, config::hook_event event, const json& payload) {
  const auto call = hooks::read_call(caller, event, payload, {});
  if (!call)
    return;
  for (const auto line : lines_of(call->turn))
    require(json::parse(line).has_value(), "a turn is JSON lines");
  if (!call->asked || !hooks::takes_context(*call))
    return;
  const auto context = format("{} {}", call->asked->prompt, call->asked->command);
  const auto reply = json::parse(hooks::render_reply(*call, context, "")).value_or(json{});
  require(reply["additionalContext"].text() == context ||
              reply["additional_context"].text() == context ||
              reply["hookSpecificOutput"]["additionalContext"].text() == context,
          "any text reaches the client as text");
}

void check_hooks(std::string_view input) {
  const auto payload = json::parse(input);
  if (!payload)
    return;
  require(json::parse(payload->dump()).value_or(json{}).dump() == payload->dump(),
          "JSON that was written reads the same");
  const auto clients = config::all_clients();
  for (const auto event : all_of<config::hook_event>())
    check_hook(clients[input.size() % clients.size()], event, *payload);
}

void check_reply(const json& request, const std::string& text) {
  const bool awaits_reply = !request["method"].text().empty() && !request["id"].is_null();
  if (text.empty())
    return require(!awaits_reply, "every request is answered");
  require(!contains(text, "\n"), "a reply takes one line");
  const auto whole = json::parse(text);
  require(whole.has_value(), "a reply is JSON");
  if (awaits_reply)
    require((*whole)["id"].dump() == request["id"].dump(), "a reply has its request's id");
  for (const auto& reply : whole->is_array() ? whole->items() : std::vector{*whole})
    require(reply["result"].is_null() != reply["error"].is_null(),
            "a reply is a result or an error");
}

void check_mcp(std::string_view input) {
  const auto no_engine = [](const job&, const progress_sink&) -> result<any_report> {
    return fail(errc::refused, "no engine runs here");
  };
  mcp::server server{scratch_folder(), no_engine, mcp::permission::read_write};
  std::istringstream stream{std::string{input}};
  while (const auto message = mcp::read_message(stream)) {
    if (!message->text)
      continue;
    std::istringstream again{mcp::frame(*message->text, message->style)};
    require(mcp::read_message(again).value_or(mcp::incoming{}).text.value_or("") == *message->text,
            "a message that was framed reads the same");
    // A `cwd` would lead the server out of the scratch folder.
    if (const auto request = json::parse(*message->text).value_or(json{});
        !contains(request.dump(), R"("cwd")"))
      check_reply(request, server.answer(*message->text));
  }
}

}  // namespace

void check_requests(std::string_view input) {
  check_hooks(input);
  check_mcp(input);
}

}  // namespace gitmem::fuzz
