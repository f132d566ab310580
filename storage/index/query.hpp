#pragma once

#include <optional>
#include <string>

#include "messages/model/fact.hpp"

/// The conditions by which facts are asked of the index.
namespace gitmem::storage::inline index {

enum class standing {
  active,  ///< As `is_active`, and held by no tombstone.
  draft,   ///< On the drafts shelf.
  quarantined,
  any,  ///< All of those, and superseded facts.
};

enum class fact_order { oldest_first, newest_first, most_trusted_first };

/// Every field that is set must hold. Each is answered from an SQL index, not by a scan.
struct fact_query {
  standing state = standing::active;
  std::optional<std::string> id;
  std::optional<std::string> id_part;  ///< Anywhere in the id, in any letter case. This one scans.
  std::optional<std::string> subject;
  std::optional<std::string> wording;  ///< A `wording_key`.
  std::optional<std::string> session;  ///< Among the fact's evidence, or its source session.
  std::optional<std::string> topic;
  std::optional<fact_kind> kind;
  int min_strength = 0;
  bool open_tasks = false;
  bool anchored = false;
  bool hand_edited = false;
  bool in_conflict = false;  ///< `conflicts_with` is not empty.
  bool shared_only = false;  ///< Leaves out what `is_local`.
  bool with_secrets = false;
  fact_order order = fact_order::oldest_first;
  std::optional<std::size_t> limit;
};

/// The sums of one fact file.
struct file_totals {
  fact_place place;
  std::size_t facts = 0;  ///< Superseded ones too.
  std::size_t active = 0;
  std::size_t fragile = 0;       ///< Of the active ones.
  std::size_t strength_sum = 0;  ///< Of the active ones.
  timestamp newest;
};

}  // namespace gitmem::storage::inline index
