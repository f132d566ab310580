#pragma once

#include <optional>
#include <string_view>

#include "messages/base/names.hpp"

/// Spots text that may be an attack on the agent that reads it.
namespace gitmem::redact {

enum class threat {
  instruction_override,
  secret_exfiltration,
  future_agent_control,
  persistent_malicious_rule
};
constexpr auto names_of(threat) {
  return names("instruction_override", "secret_exfiltration", "future_agent_control",
               "persistent_malicious_rule");
}

/// Why this text belongs in quarantine, if it does.
std::optional<threat> screen(std::string_view text);

}  // namespace gitmem::redact
