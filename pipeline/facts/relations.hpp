#pragma once

#include <optional>
#include <vector>

#include "storage/index/memory.hpp"

/// Looks facts up by id and follows their links, passing over those that lead nowhere.
namespace gitmem::facts {

/// The fact of any standing with exactly this id.
result<std::optional<fact>> fact_with_id(const storage::memory& memory, const std::string& id);

/// As `memory.find`. For a fact that was removed, or is another project's, the error says so, and
/// how to get at it.
result<fact> find_or_tell_fate(std::string_view id_part, const storage::memory& memory,
                               const workspace& where);

/// The same, which shows an agent no secret and nothing in quarantine.
result<fact> find_readable(std::string_view id, const storage::memory& memory,
                           const workspace& where);

/// The chain of replacements that a fact is part of, from the first to the current one.
result<std::vector<fact>> lineage(const storage::memory& memory, const fact& item);

/// The active facts that an active fact is marked as conflicting with.
result<std::vector<fact>> open_rivals(const storage::memory& memory, const fact& item);

/// Every pair of active facts in conflict, once.
result<std::vector<std::pair<fact, fact>>> open_conflicts(const storage::memory& memory);

/// Refuses an agent. `deed` completes "only a person can …".
result<void> require_person(const workspace& where, std::string_view deed);

}  // namespace gitmem::facts
