#pragma once

#include "pipeline/facts/dream_log.hpp"
#include "storage/index/memory.hpp"
#include "storage/state/removals.hpp"

/// Takes back a dream's edits, and leaves alone what has been decided since.
namespace gitmem::facts {

struct undone_dream {
  fact_edits edits;
  std::vector<fact> removed;      ///< What the dream had added.
  std::vector<fact_change> kept;  ///< What stays as it is, each with the reason.
};

result<undone_dream> undo(const logged_dream& dream, const storage::memory& memory,
                          storage::graveyard graveyard);

}  // namespace gitmem::facts
