#pragma once

#include <map>
#include <string>
#include <vector>

#include "messages/base/names.hpp"

/// The settings of models, embeddings and telemetry.
namespace gitmem::config {

enum class provider {
  openai,
  anthropic,
  groq,
  cerebras,
  nvidia,
  openrouter,
  glm,
  minimax,
  ollama,
  llama_cpp,
  claude_cli,
  codex_cli,
  gemini_cli,
  opencode_cli,
};
constexpr auto names_of(provider) {
  return names("openai", "anthropic", "groq", "cerebras", "nvidia", "openrouter", "glm", "minimax",
               "ollama", "llama-cpp", "claude-cli", "codex-cli", "gemini-cli", "opencode-cli");
}

/// What `providers.NAME.*` changes of a provider's defaults.
struct provider_overrides {
  std::string api_base;
  std::string model;
  std::size_t context_tokens = 0;
};

struct model_settings {
  std::vector<provider> rotation;
  std::string local_model;  ///< Of Ollama, which then follows the rotation.
  std::vector<provider> last_resort;
  std::string last_resort_key;
  bool judges = true;

  int timeout_seconds = 240;
  int retries = 2;
  int daily_calls = 100;
  int daily_tokens = 400'000;
  std::map<provider, provider_overrides> overrides;

  /// Why values for models, hybrid search or telemetry were passed over.
  std::vector<std::string> ignored;
};

enum class search_backend { fts5, hybrid };
constexpr auto names_of(search_backend) {
  return names("fts5", "hybrid");
}

/// UMX 0.9.2 ran `sentence-transformers` in its own process. Here it stands for "none chosen".
enum class embedder { sentence_transformers, openai, voyage, local };
constexpr auto names_of(embedder) {
  return names("sentence-transformers", "openai", "voyage", "local");
}

/// What of a fact or note its vector stands for.
enum class embedded_field { text, topic, scope };
constexpr auto names_of(embedded_field) {
  return names("text", "topic", "scope");
}

struct embedding_settings {
  search_backend backend = search_backend::fts5;
  embedder source = embedder::sentence_transformers;
  std::string model;
  std::string model_version;
  std::string api_base;
  std::vector<embedded_field> input_fields{embedded_field::text};
  int candidate_limit = 100;
  double min_similarity = 0.25;
  int timeout_seconds = 3;
  int daily_tokens = 10'000'000;

  /// The configured one, or its provider's default.
  std::string chosen_model() const {
    if (!model.empty())
      return model;
    return source == embedder::openai   ? "text-embedding-3-small"
           : source == embedder::voyage ? "voyage-4-lite"
                                        : "all-minilm";
  }
};

struct telemetry_settings {
  bool enabled = false;
  std::string endpoint;
  int timeout_seconds = 2;
  int batch_size = 20;
};

}  // namespace gitmem::config
