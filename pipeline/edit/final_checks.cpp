#include "pipeline/edit/final_checks.hpp"

#include "pipeline/edit/hand_edits.hpp"
#include "pipeline/proposals/divert.hpp"

namespace gitmem::edit {

result<void> apply_final_checks(std::vector<changeset>& changes, const workspace& where) {
  if (proposals::proposes(changes))
    return {};
  GITMEM_CHECK(redact_hand_edits(changes, where));
  GITMEM_CHECK(record_deleted_lines(changes, where));
  return proposals::divert(changes, where);
}

}  // namespace gitmem::edit
