#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "config/workspace.hpp"

/// Puts a question to the model that the user chose.
namespace gitmem::providers {

struct question {
  std::string instructions;  ///< The system prompt.
  std::string text;
  std::size_t longest_answer = 2000;  ///< In tokens, apart from reasoning. Programs have no limit.
  /// It comes from a published data set that a person named, so it is sent as it is, and is
  /// counted but not refused by the daily cap. Any other text is redacted first.
  bool is_benchmark = false;
  std::function<bool()> is_cancelled = [] { return false; };
};

/// Whom to ask. To name a provider is consent to use it.
struct choice {
  std::string provider;  ///< Such as `anthropic` or `claude-cli`; if empty, the configured ones.
  std::string model;     ///< If empty, the provider's configured or default one.
};

struct answer {
  std::string text;
  std::string provider;
  std::string model;
  std::size_t input_tokens = 0;
  std::size_t output_tokens = 0;

  /// As it is kept with a fact or a verdict.
  std::string author() const { return model.empty() ? provider : format("{}/{}", provider, model); }
};

/// Whether the user has chosen a provider. A key in the environment is no such choice.
bool is_configured(const workspace& where);

/// In tokens, of the providers that may be asked. Ollama cuts a longer question without a word.
std::size_t smallest_context(const choice& whom, const workspace& where);
/// Whether a provider refused a question for its length.
bool was_too_long(const error& failure);

/// Fails with `usage`, and lists the names, if no provider has this one.
result<void> check_provider_name(std::string_view provider);

/// Asks until a provider answers, with timeouts and retries, and records the spend in `where.home`.
/// It blocks, and is safe on several threads. Fails with `refused` without a provider or a key or
/// past the daily cap, with `invalid` if the model would not answer this question, and with
/// `timeout` or `io` if no provider answered.
///
/// `where` needs no project. A provider's address is `providers.NAME.api_base`, and its key is in
/// `where.env`; a program is `UMX_CLAUDE_CLI_BIN` and so on, or is found on `PATH`.
result<answer> ask(const question& asked, const workspace& where, const choice& whom = {});

}  // namespace gitmem::providers
