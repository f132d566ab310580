#pragma once

#include <vector>

#include "config/model_settings.hpp"
#include "pipeline/providers/ask.hpp"

/// The providers that gitmem knows, and how each is reached.
namespace gitmem::providers {

enum class dialect {
  openai,        ///< Chat Completions, which limits an answer by `max_completion_tokens`.
  older_openai,  ///< The same with `max_tokens`.
  anthropic,
  program,
};

/// One provider as this workspace reaches it.
struct endpoint {
  config::provider who{};
  dialect speaks{};
  std::string address;  ///< The base of its API, or its program.
  std::string model;    ///< Empty where the provider has a choice of its own.
  std::string key;
  std::string obstacle;  ///< What the user must do before it can be asked.
  std::chrono::seconds timeout{};
};

/// The provider that is named or, without one, those that are configured, in their order.
result<std::vector<endpoint>> endpoints_for(const choice& whom, const workspace& where);

/// The value of the first of these variables that is set.
std::string key_among(std::string_view variables, const environment& env);

/// `base/path`, whether or not the user's base ends in a slash, or in the path already.
std::string route(std::string_view base, std::string_view path);

}  // namespace gitmem::providers
