#pragma once

#include "config/workspace.hpp"
#include "storage/index/memory.hpp"

/// Finds the facts that a person means, among those in force or those that can be restored.
namespace gitmem::edit {

/// Either ids, or conditions that must all hold.
struct fact_filter {
  strings ids;
  std::string topic;
  std::string words;
  std::optional<fact_kind> kind;
  bool only_dreamed = false;
  timestamp since = timestamp::min();  ///< With `until`: when it was made, or forgotten.
  timestamp until = timestamp::max();
};

/// Conditions look only at the project's own facts, where there is a project.
result<std::vector<fact>> pick_active(const fact_filter& filter, const storage::memory& memory,
                                      const workspace& where);
result<std::vector<fact>> pick_forgotten(const fact_filter& filter, const workspace& where);

struct forgotten_fact {
  fact item;  ///< As it was when it was last forgotten.
  timestamp when;
};
/// The one that was forgotten on this machine in the last 30 days, and has this in its id.
result<forgotten_fact> find_forgotten(std::string_view id, const workspace& where);

}  // namespace gitmem::edit
