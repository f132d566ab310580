#include "pipeline/providers/call.hpp"

#include <algorithm>
#include <thread>

#include "pipeline/redact/redactor.hpp"

namespace gitmem::providers {
namespace {

using namespace std::chrono_literals;

constexpr auto first_pause = 500ms;
/// A provider that asks for more is left alone until then.
constexpr auto longest_pause = 30s;
constexpr auto longest_rest = std::chrono::seconds{24h};
constexpr std::size_t longest_remote_words = 240;

result<void> check_cap(const usage& today, const call_terms& terms) {
  if (today.calls >= terms.daily_calls)
    return fail(errc::refused, "the daily cap of {} is reached (providers.daily_calls)",
                counted(terms.daily_calls, "call"));
  if (today.tokens() + terms.estimate.tokens() > terms.daily_tokens)
    return fail(errc::refused, "this call could pass the daily cap of {} ({}.daily_tokens)",
                counted(terms.daily_tokens, "token"),
                terms.payer.use == purpose::embedding ? "search.embedding" : "providers");
  return {};
}

result<void> reserve(spend& spent, const account& payer, const call_terms& terms) {
  if (const auto last = spent.troubles.find(trouble_key(payer));
      last != spent.troubles.end() && last->second.time <= now() && last->second.not_before > now())
    return fail(errc::refused, "it asked to be left alone until {}",
                iso_time(std::chrono::ceil<std::chrono::seconds>(*last->second.not_before)));
  GITMEM_CHECK(check_cap(spent.on(payer.day, payer.use), terms));
  spent.accounts[payer] += {1, 0, terms.estimate.input_tokens, terms.estimate.output_tokens};
  return {};
}

void book(spend& spent, const account& payer, const usage& estimate, const attempt& ended) {
  auto& total = spent.accounts[payer];
  if (ended.used) {
    total.input_tokens -= std::min(total.input_tokens, estimate.input_tokens);
    total.output_tokens -= std::min(total.output_tokens, estimate.output_tokens);
    total += *ended.used;
  }
  if (!ended.failure) {
    spent.troubles.erase(trouble_key(payer));
  } else if (ended.failure->code != errc::cancelled) {
    ++total.failures;
    auto& last = spent.troubles[trouble_key(payer)] = {now(), ended.failure->message};
    if (ended.retry_after > 0s)
      last.not_before = last.time + std::min(ended.retry_after, longest_rest);
  }
}

result<void> pause_for(std::chrono::milliseconds length, const call_terms& terms) {
  using clock = std::chrono::steady_clock;
  for (const auto end = clock::now() + length; clock::now() <= end;
       std::this_thread::sleep_for(20ms))
    if (terms.is_cancelled())
      return fail(errc::cancelled, "cancelled");
  return {};
}

/// Vendors keep their explanation in one of these places.
std::string explanation_in(const json& body) {
  for (const auto& place : {body["error"]["message"], body["error"], body["message"],
                            body["detail"], body["base_resp"]["status_msg"]})
    if (!place.text().empty())
      return place.text();
  return "";
}

attempt refusal(int status, const json& body, std::string_view key) {
  // OpenAI says 429 also for an empty account, which no waiting mends.
  const bool may_pass = (status == 408 || status == 409 || status == 429 || status >= 500) &&
                        body["error"]["code"].text() != "insufficient_quota";
  const auto code = may_pass ? errc::io : status == 413 ? errc::invalid : errc::refused;
  const auto words = remote_words(explanation_in(body), key);
  const auto* advice = status == 401 || status == 403       ? "; check its key"
                       : status == 404 || status / 100 == 3 ? "; check its model and api_base"
                                                            : "";
  return {error{code, format("HTTP {}{}{}{}", status, words.empty() ? "" : ": ", words, advice)},
          usage{}, may_pass};
}

}  // namespace

result<void> call(const call_terms& terms, const config::home& home,
                  const std::function<attempt()>& try_once) {
  auto pause = first_pause;
  for (int retries = terms.retries;;
       --retries, pause = std::min<decltype(pause)>(2 * pause, longest_pause)) {
    auto payer = terms.payer;
    payer.day = iso_date(now());
    GITMEM_CHECK(change_spend(home, [&](spend& spent) { return reserve(spent, payer, terms); }));
    const auto ended = try_once();
    // The answer is paid for, so it is not thrown away if the books cannot be corrected.
    std::ignore = change_spend(home, [&](spend& spent) {
      book(spent, payer, terms.estimate, ended);
      return result<void>{};
    });
    if (!ended.failure)
      return {};
    if (!ended.may_pass || retries <= 0 || ended.retry_after > longest_pause)
      return fail(*ended.failure);
    GITMEM_CHECK(pause_for(ended.retry_after > 0s ? ended.retry_after : pause, terms));
  }
}

attempt exchange(const storage::http_request& request, std::string_view key,
                 const std::function<attempt(const json&)>& read) {
  const auto response = storage::post_json(request);
  if (!response) {
    // A model that was too slow may have done the work all the same, and would be slow again.
    const auto code = response.error().code;
    const bool may_be_billed = code == errc::timeout || code == errc::cancelled;
    return {response.error(), may_be_billed ? std::nullopt : std::optional{usage{}},
            code == errc::io};
  }
  const auto body = json::parse(response->body);
  if (!response->is_success()) {
    auto refused = refusal(response->status, body.value_or(json{}), key);
    refused.retry_after = response->retry_after;
    return refused;
  }
  if (!body)
    return {error{errc::io, "the answer is not JSON; check its api_base"}, usage{}};
  // OpenRouter and MiniMax report some failures inside a success.
  if (const auto status = (*body)["error"]["code"].integer().value_or(0);
      status >= 400 && status < 600)
    return refusal(static_cast<int>(status), *body, key);
  if (!(*body)["error"].is_null() || (*body)["base_resp"]["status_code"].integer().value_or(0) != 0)
    return {error{errc::io,
                  format("it reports an error: {}", remote_words(explanation_in(*body), key))},
            usage{}};
  return read(*body);
}

std::string remote_words(std::string_view text, std::string_view key) {
  constexpr std::size_t shortest_key = 8;
  const auto start = head_bytes(text, 16 * longest_remote_words);
  auto words =
      key.size() < shortest_key ? std::string{start} : replace_all(start, key, "[REDACTED:key]");
  if (const auto redacted = redact::redactor::create({}))
    words = (*redacted)(words);
  return shorten(trim(one_line(words), " ."), longest_remote_words);
}

std::size_t reported_count(const json& value) {
  constexpr double most_believable = 1e9;
  const double count = value.number().value_or(0);
  return count > 0 && count < most_believable ? static_cast<std::size_t>(count) : 0;
}

}  // namespace gitmem::providers
