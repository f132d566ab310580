// Chat Completions and Anthropic's Messages. Neither request sets a temperature, which reasoning
// models refuse.

#include "pipeline/providers/dialects.hpp"

namespace gitmem::providers {
namespace {

/// Reasoning counts against the limit of an answer, and would leave a short one no room.
constexpr std::size_t room_for_reasoning = 2000;

json chat_message(std::string_view role, std::string_view content) {
  return json::object({{"role", role}, {"content", content}});
}

storage::http_request chat_request(const question& asked, const endpoint& target) {
  std::vector<json> messages{chat_message("user", asked.text)};
  json::members body{{"model", target.model.empty() ? "default" : target.model},
                     {target.speaks == dialect::openai ? "max_completion_tokens" : "max_tokens",
                      answer_limit(asked)}};
  storage::http_request request{.timeout = target.timeout, .is_cancelled = asked.is_cancelled};
  if (target.speaks == dialect::anthropic) {
    request.url = route(target.address, "/messages");
    request.headers = {"anthropic-version: 2023-06-01", "x-api-key: " + target.key};
    if (!asked.instructions.empty())
      body.emplace_back("system", asked.instructions);
  } else {
    request.url = route(target.address, "/chat/completions");
    if (!target.key.empty())
      request.headers = {"Authorization: Bearer " + target.key};
    if (!asked.instructions.empty())
      messages.insert(messages.begin(), chat_message("system", asked.instructions));
  }
  body.emplace_back("messages", json::array(messages));
  request.body = json::object(body).dump();
  return request;
}

/// Content is a text, or a list of blocks of which some are text.
std::string text_of_content(const json& content) {
  auto text = content.text();
  for (const auto& block : content.items())
    if (block["type"].text() == "text")
      text += block["text"].text();
  // MiniMax and many local models put their reasoning in front of the answer.
  constexpr std::string_view end_of_reasoning = "</think>";
  if (const auto end = text.find(end_of_reasoning); trim(text).starts_with("<think>"))
    text.erase(0, end == std::string::npos ? end : end + end_of_reasoning.size());
  return text;
}

attempt read_chat(const json& body, const endpoint& target, answer& given) {
  const auto& counts = body["usage"];
  const auto choices = body["choices"].items();
  const bool is_anthropic = target.speaks == dialect::anthropic;
  if (is_anthropic ? !body["content"].is_array() : choices.empty())
    return {error{errc::io, "the answer is no model's message; check its api_base"}, usage{}};

  attempt ended;
  if (counts.is_object())
    ended.used = usage{
        .input_tokens = is_anthropic ? reported_count(counts["input_tokens"]) +
                                           reported_count(counts["cache_creation_input_tokens"]) +
                                           reported_count(counts["cache_read_input_tokens"])
                                     : reported_count(counts["prompt_tokens"]),
        .output_tokens =
            reported_count(counts[is_anthropic ? "output_tokens" : "completion_tokens"])};
  given.text =
      text_of_content(is_anthropic ? body["content"] : choices.front()["message"]["content"]);
  given.model = body["model"].text();
  const auto reason =
      (is_anthropic ? body["stop_reason"] : choices.front()["finish_reason"]).text();
  if (trim(given.text).empty() || reason == "refusal" || reason == "content_filter" ||
      reason == "error")
    ended.failure = error{errc::invalid, format("the model gave no answer (it stopped with '{}')",
                                                remote_words(reason))};
  return ended;
}

}  // namespace

std::size_t answer_limit(const question& asked) {
  return asked.longest_answer + room_for_reasoning;
}

attempt ask_over_http(const question& asked, const endpoint& target, answer& given) {
  return exchange(chat_request(asked, target), target.key,
                  [&](const json& body) { return read_chat(body, target, given); });
}

}  // namespace gitmem::providers
