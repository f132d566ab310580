#pragma once

#include "config/json.hpp"
#include "config/model_settings.hpp"
#include "config/settings.hpp"

/// Reads the settings that name or adjust a provider of models.
namespace gitmem::config {

/// In any letter case. The message of a failure continues "… must be".
result<provider> provider_named(std::string_view spelling);
/// From a list, or from names with commas between them.
result<std::vector<provider>> providers_named(const json& value);

/// Whether it is `providers.NAME.api_base` or `providers.NAME.model`.
bool is_provider_key(std::string_view key);
result<void> set_provider_key(std::string_view key, const json& value, settings& into);

/// The message of a failure continues "… must be".
result<void> check_url(std::string_view url);

/// Whether the variable tells how to reach a provider. Jobs take these along, but they may hold
/// keys and so go into no file.
bool is_provider_variable(std::string_view variable);

/// The folder under the home's `state` in which agents run as providers. No hook answers there, and
/// nothing is captured.
inline constexpr std::string_view provider_folder = "gitmem-provider";

}  // namespace gitmem::config
