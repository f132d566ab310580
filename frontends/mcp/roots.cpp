#include "frontends/mcp/roots.hpp"

#include <algorithm>

#include "pipeline/capture/reader.hpp"
#include "storage/os/files.hpp"

namespace gitmem::mcp {

std::string roots::question_id() const {
  return format("roots-{}", questions_);
}

std::string roots::ask() {
  state_ = knowledge::asked;
  ++questions_;
  return json::object({{"jsonrpc", "2.0"}, {"id", question_id()}, {"method", "roots/list"}}).dump();
}

roots::next_steps roots::take(incoming message) {
  if (!are_needed_ || !message.text)
    return {{std::move(message)}};
  const auto parsed = json::parse_or_null(*message.text);
  const auto method = parsed["method"].text();
  if (method.empty() && state_ == knowledge::asked && parsed["id"].text() == question_id()) {
    state_ = knowledge::current;
    folders_.clear();
    for (const auto& root : parsed["result"]["roots"].items())
      if (const auto folder = capture::path_of_url(root["uri"].text()); storage::is_folder(folder))
        folders_.push_back(folder);
    return {release()};
  }
  if (method == "notifications/cancelled")
    std::erase_if(held_, [id = parsed["params"]["requestId"]](const incoming& call) {
      return !id.is_null() && json::parse_or_null(*call.text)["id"].dump() == id.dump();
    });
  if (method == "notifications/roots/list_changed" && state_ == knowledge::asked)
    return {.question = ask()};
  if (method == "notifications/roots/list_changed" ||
      (method == "initialize" && parsed["params"]["capabilities"]["roots"].is_object()))
    state_ = knowledge::outdated;
  const bool calls_a_tool = std::ranges::any_of(
      parsed.as_list(), [](const json& each) { return each["method"].text() == "tools/call"; });
  if (!calls_a_tool || state_ == knowledge::not_offered || state_ == knowledge::current)
    return {{std::move(message)}};
  held_.push_back(std::move(message));
  return {.question = state_ == knowledge::asked ? "" : ask()};
}

}  // namespace gitmem::mcp
