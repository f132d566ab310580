#include "pipeline/providers/ask.hpp"

#include <algorithm>

#include "pipeline/providers/dialects.hpp"
#include "pipeline/redact/redactor.hpp"

namespace gitmem::providers {
namespace {

/// For this long a provider that has failed is asked last.
constexpr std::chrono::minutes out_of_favour{10};
constexpr std::size_t longest_model_name = 80;

void put_troubled_last(std::vector<endpoint>& targets, const config::home& home) {
  const auto troubles = read_spend(home).troubles;
  std::ranges::stable_partition(targets, [&](const endpoint& target) {
    const auto last = troubles.find(name(target.who));
    return last == troubles.end() || last->second.time + out_of_favour < now();
  });
}

call_terms terms_of_asking(const question& asked, const endpoint& target, const workspace& where) {
  const auto& settings = where.settings.of<config::model_settings>();
  call_terms terms{.payer = {.use = asked.is_benchmark ? purpose::benchmark : purpose::memory,
                             .provider = std::string{name(target.who)},
                             .model = target.model},
                   .estimate = {.input_tokens = estimate_tokens(asked.instructions) +
                                                estimate_tokens(asked.text),
                                .output_tokens = answer_limit(asked)},
                   .retries = settings.retries,
                   .is_cancelled = asked.is_cancelled};
  if (!asked.is_benchmark) {
    terms.daily_calls = static_cast<std::size_t>(settings.daily_calls);
    terms.daily_tokens = static_cast<std::size_t>(settings.daily_tokens);
  }
  return terms;
}

result<answer> ask_one(const question& asked, const endpoint& target, const workspace& where) {
  if (!target.obstacle.empty())
    return fail(errc::refused, "{}", target.obstacle);
  const auto terms = terms_of_asking(asked, target, where);
  answer given{.provider = terms.payer.provider};
  GITMEM_CHECK(call(terms, where.home, [&] {
    auto ended = target.speaks == dialect::program ? ask_program(asked, target, where, given)
                                                   : ask_over_http(asked, target, given);
    if (!ended.failure && !ended.used)
      ended.used = usage{.input_tokens = terms.estimate.input_tokens,
                         .output_tokens = estimate_tokens(given.text)};
    given.input_tokens = ended.used.value_or(usage{}).input_tokens;
    given.output_tokens = ended.used.value_or(usage{}).output_tokens;
    return ended;
  }));
  given.text = trim(given.text);
  // A local server may name its model by a file, which is nothing to keep with a fact.
  if (given.model.starts_with('/'))
    given.model = fs::path{given.model}.filename();
  given.model =
      shorten(one_line(given.model.empty() ? target.model : given.model), longest_model_name);
  return given;
}

}  // namespace

result<answer> ask(const question& asked, const workspace& where, const choice& whom) {
  GITMEM_TRY(auto targets, endpoints_for(whom, where));
  if (targets.empty())
    return fail(errc::refused,
                "no provider is configured; choose one with `gitmem config set "
                "dream.provider_rotation NAME`");
  put_troubled_last(targets, where.home);
  auto sent = asked;
  if (!asked.is_benchmark) {
    GITMEM_TRY(const auto redact, redact::redactor::unconditional(where));
    sent.instructions = redact(asked.instructions);
    sent.text = redact(asked.text);
  }
  strings causes;
  auto code = errc::refused;
  for (const auto& target : targets) {
    auto given = ask_one(sent, target, where);
    if (given || given.error().code == errc::cancelled)
      return given;
    if (given.error().code != errc::refused)
      code = given.error().code;
    causes.push_back(format("{}: {}", name(target.who), given.error().message));
  }
  return fail(code, "{}", join(causes, "; "));
}

}  // namespace gitmem::providers
