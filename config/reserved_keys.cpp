#include "config/reserved_keys.hpp"

#include <array>

#include "config/keys.hpp"

namespace gitmem::config {
namespace {

struct reservation {
  std::string_view key_start;
  std::string_view deed;
  std::string_view strict_values;  ///< Those that an agent may set all the same.
};

constexpr auto reservations = std::to_array<reservation>({
    {"enabled", "turn memory back on", "false"},
    {"sealed", "unseal a project", "true"},
    {"sessions.redaction", "change what is redacted"},
    {"sessions.entropy_", "change what is redacted"},
    {"dream.mode", "turn review off", "remote hybrid"},
    {"dream.review", "turn review off", "true"},
    {"dream.untrusted_strength_ceiling", "change how far sources are trusted"},
    {"promote.auto", "turn review off", "false"},
    {"git.require_signed_commits", "do without signatures", "true"},
    {"git.sign_commits", "do without signatures", "true"},
    {"sync.sessions", "share sessions", "keep"},
    {"telemetry.", "set up telemetry", "false"},
    {"dream.provider_", "choose a model"},
    {"dream.paid_", "choose a model"},
    {"dream.local_", "choose a model"},
    {"dream.l2_model", "choose a model"},
    {"providers.", "choose a model"},
    {"search.backend", "choose a model", "fts5"},
    {"search.embedding.", "choose a model"},
});

}  // namespace

result<void> check_agent_may_set(const configure_request& change) {
  const auto key = current_name(lower(change.key));
  for (const auto& [key_start, deed, strict_values] : reservations)
    if (key.starts_with(key_start) &&
        !contains(split(strict_values), lower(change.value.value_or(""))))
      return fail(errc::refused, "only a person can {}; ask the user to run this in their terminal",
                  deed);
  return {};
}

}  // namespace gitmem::config
