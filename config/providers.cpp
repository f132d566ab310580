#include "config/providers.hpp"

#include <algorithm>

namespace gitmem::config {
namespace {

constexpr auto provider_variable_starts =
    names("ANTHROPIC_", "OPENAI_", "GOOGLE_", "GEMINI_MODEL", "OPENCODE_", "CLAUDE_CODE_USE_",
          "CLAUDE_CODE_OAUTH_", "AWS_", "UMX_CLAUDE_CLI_", "UMX_CODEX_CLI_", "UMX_GEMINI_CLI_",
          "UMX_OPENCODE_CLI_");
constexpr auto provider_variable_ends = names("_API_KEY", "_PROXY", "_proxy");

}  // namespace

result<provider> provider_named(std::string_view spelling) {
  const auto wanted = replace_all(replace_all(lower(trim(spelling)), ".", "-"), "_", "-");
  if (const auto found = from_name<provider>(wanted))
    return *found;
  const auto known = names_of(provider{});
  return fail(errc::invalid, "one of {}", join({known.begin(), known.end()}, ", "));
}

result<std::vector<provider>> providers_named(const json& value) {
  std::vector<provider> chosen;
  for (const auto& item : value.as_list()) {
    const auto text = item.unquoted();
    for (const auto word : split(text, ", []")) {
      GITMEM_TRY(const auto found, provider_named(word));
      chosen.push_back(found);
    }
  }
  return chosen;
}

bool is_provider_key(std::string_view key) {
  const auto parts = split(key, ".");
  return parts.size() == 3 && parts[0] == "providers" && from_name<provider>(parts[1]) &&
         contains(names("api_base", "model", "context_tokens"), parts[2]);
}

result<void> set_provider_key(std::string_view key, const json& value, settings& into) {
  const auto parts = split(key, ".");
  GITMEM_TRY(const auto whose, provider_named(parts.at(1)));
  auto& changed = into.change<model_settings>().overrides[whose];
  if (parts.at(2) == "context_tokens") {
    constexpr std::size_t smallest = 4000;
    changed.context_tokens = json::parse_or_null(value.unquoted()).count();
    return changed.context_tokens >= smallest
               ? result<void>{}
               : fail(errc::invalid, "a whole number of at least {}", smallest);
  }
  if (!value.is_text())
    return fail(errc::invalid, "one piece of text");
  if (parts.at(2) == "model") {
    changed.model = trim(value.text());
    return {};
  }
  changed.api_base = trim(value.text());
  return check_url(changed.api_base);
}

result<void> check_url(std::string_view url) {
  const auto lowered = lower(url);
  if (url.empty() || ((lowered.starts_with("http://") || lowered.starts_with("https://")) &&
                      split(url, " \t\r\n").size() == 1 && !url.ends_with("://")))
    return {};
  return fail(errc::invalid, "an address that starts with http:// or https://");
}

bool is_provider_variable(std::string_view variable) {
  return std::ranges::any_of(provider_variable_starts,
                             [&](auto start) { return variable.starts_with(start); }) ||
         std::ranges::any_of(provider_variable_ends,
                             [&](auto end) { return variable.ends_with(end); });
}

}  // namespace gitmem::config
