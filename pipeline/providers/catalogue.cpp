#include "pipeline/providers/catalogue.hpp"

#include <algorithm>

#include "config/providers.hpp"

namespace gitmem::providers {
namespace {

using config::provider;

struct vendor {
  dialect speaks;
  std::string_view address;
  std::string_view model;
  /// Those that may hold the key or, for a program, how its `_BIN` and `_TIMEOUT` start.
  std::string_view variables;
};

// clang-format off
constexpr std::array<vendor, names_of(provider{}).size()> vendors{{
  {dialect::openai,       "https://api.openai.com/v1",           "gpt-5.4-mini",        "UMX_OPENAI_API_KEY OPENAI_API_KEY"},
  {dialect::anthropic,    "https://api.anthropic.com/v1",        "claude-haiku-4-5",    "ANTHROPIC_API_KEY"},
  {dialect::openai,       "https://api.groq.com/openai/v1",      "openai/gpt-oss-120b", "GROQ_API_KEY"},
  {dialect::openai,       "https://api.cerebras.ai/v1",          "gpt-oss-120b",        "CEREBRAS_API_KEY"},
  {dialect::older_openai, "https://integrate.api.nvidia.com/v1", "openai/gpt-oss-20b",  "NVIDIA_API_KEY"},
  {dialect::older_openai, "https://openrouter.ai/api/v1",        "openai/gpt-oss-120b", "OPENROUTER_API_KEY"},
  {dialect::older_openai, "https://api.z.ai/api/paas/v4",        "glm-4.7-flash",       "GLM_API_KEY ZAI_API_KEY ZHIPU_API_KEY"},
  {dialect::openai,       "https://api.minimax.io/v1",           "MiniMax-M3",          "MINIMAX_API_KEY"},
  {dialect::older_openai, "http://127.0.0.1:11434/v1",           "",                    "OLLAMA_API_KEY"},
  {dialect::older_openai, "http://127.0.0.1:8080/v1",            "",                    "LLAMA_API_KEY"},
  {dialect::program,      "claude",                              "haiku",               "UMX_CLAUDE_CLI"},
  {dialect::program,      "codex",                               "",                    "UMX_CODEX_CLI"},
  {dialect::program,      "gemini",                              "flash",               "UMX_GEMINI_CLI"},
  {dialect::program,      "opencode",                            "",                    "UMX_OPENCODE_CLI"},
}};
// clang-format on

/// A program has to start, and often to log in, before it can ask its model.
constexpr std::chrono::seconds program_start_allowance{30};

std::string first_given(std::initializer_list<std::string_view> options) {
  const auto* found = std::ranges::find_if_not(options, &std::string_view::empty);
  return found == options.end() ? "" : std::string{*found};
}

std::vector<provider> configured_providers(const config::model_settings& settings) {
  auto listed = settings.rotation;
  if (!settings.local_model.empty())
    listed.push_back(provider::ollama);
  listed.insert(listed.end(), settings.last_resort.begin(), settings.last_resort.end());
  std::vector<provider> distinct;
  for (const auto each : listed)
    if (!contains(distinct, each))
      distinct.push_back(each);
  return distinct;
}

void locate_program(endpoint& target, const vendor& known, const environment& env) {
  target.address = first_given({env[format("{}_BIN", known.variables)], known.address});
  target.timeout += program_start_allowance;
  constexpr double longest_timeout = 24 * 3600;
  if (const auto seconds = json::parse_or_null(env[format("{}_TIMEOUT", known.variables)]).number();
      seconds > 0)
    target.timeout = std::chrono::ceil<std::chrono::seconds>(
        std::chrono::duration<double>{std::min(*seconds, longest_timeout)});
}

endpoint endpoint_of(provider who, const std::string& model, const workspace& where) {
  const auto& settings = where.settings.of<config::model_settings>();
  const auto& known = vendors.at(static_cast<std::size_t>(who));
  const auto own =
      settings.overrides.contains(who) ? settings.overrides.at(who) : config::provider_overrides{};
  endpoint target{
      .who = who,
      .speaks = known.speaks,
      .address = first_given({own.api_base, known.address}),
      .model = first_given(
          {model, own.model, who == provider::ollama ? settings.local_model : "", known.model}),
      .timeout = std::chrono::seconds{settings.timeout_seconds}};
  if (known.speaks == dialect::program) {
    locate_program(target, known, where.env);
    return target;
  }
  const bool is_last_resort = !settings.last_resort.empty() && settings.last_resort.front() == who;
  target.key = first_given({is_last_resort ? trim(settings.last_resort_key) : "",
                            key_among(known.variables, where.env)});
  if (target.key.empty() && who != provider::ollama && who != provider::llama_cpp)
    target.obstacle = format("it has no key; set {}", replace_all(known.variables, " ", " or "));
  if (who == provider::ollama && target.model.empty())
    target.obstacle = "it has no model; name one with `gitmem config set dream.local_model MODEL`";
  return target;
}

}  // namespace

bool is_configured(const workspace& where) {
  return !configured_providers(where.settings.of<config::model_settings>()).empty();
}

std::size_t smallest_context(const choice& whom, const workspace& where) {
  constexpr std::size_t usual = 128'000;
  constexpr std::size_t ollamas_default = 4096;
  const auto& overrides = where.settings.of<config::model_settings>().overrides;
  auto smallest = usual;
  for (const auto& target : endpoints_for(whom, where).value_or(std::vector<endpoint>{}))
    if (const auto own = overrides.find(target.who);
        own != overrides.end() && own->second.context_tokens > 0)
      smallest = std::min(smallest, own->second.context_tokens);
    else if (target.who == provider::ollama)
      smallest = std::min(smallest, ollamas_default);
  return smallest;
}

bool was_too_long(const error& failure) {
  const auto said = lower(failure.message);
  return std::ranges::any_of(names("http 413", "context size", "context length", "context window",
                                   "too long", "too large"),
                             [&](std::string_view words) { return contains(said, words); });
}

result<void> check_provider_name(std::string_view provider) {
  if (const auto known = config::provider_named(provider); !known)
    return fail(errc::usage, "'{}' is no provider; use {}", one_line(provider),
                known.error().message);
  return {};
}

result<std::vector<endpoint>> endpoints_for(const choice& whom, const workspace& where) {
  auto wanted = configured_providers(where.settings.of<config::model_settings>());
  if (!whom.provider.empty()) {
    GITMEM_CHECK(check_provider_name(whom.provider));
    wanted = {*config::provider_named(whom.provider)};
  }
  std::vector<endpoint> found;
  for (const auto who : wanted)
    found.push_back(endpoint_of(who, whom.model, where));
  return found;
}

std::string key_among(std::string_view variables, const environment& env) {
  for (const auto variable : split(variables))
    if (const auto value = trim(env[variable]); !value.empty())
      return std::string{value};
  return "";
}

std::string route(std::string_view base, std::string_view path) {
  base = base.substr(0, base.find_last_not_of('/') + 1);
  if (base.ends_with(path))
    return std::string{base};
  // Servers print their address without a path, and all of them serve the API under /v1.
  const bool is_bare = std::ranges::count(base, '/') == 2;
  return format("{}{}{}", base, is_bare ? "/v1" : "", path);
}

}  // namespace gitmem::providers
