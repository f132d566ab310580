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

/// `sentence-transformers` is a model of that library, run by the engine. The others are servers.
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

  bool runs_in_engine() const { return source == embedder::sentence_transformers; }

  /// The configured one, or its provider's default.
  std::string chosen_model() const {
    constexpr auto defaults =
        names("all-MiniLM-L6-v2", "text-embedding-3-small", "voyage-4-lite", "all-minilm");
    return model.empty() ? std::string{defaults.at(static_cast<std::size_t>(source))} : model;
  }
};

struct telemetry_settings {
  bool enabled = false;
  std::string endpoint;
  int timeout_seconds = 2;
  int batch_size = 20;
};

}  // namespace gitmem::config
