#include <algorithm>

#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/picking.hpp"
#include "pipeline/edit/rewording.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"

namespace gitmem::edit {

result<decision<edit_report>> decide(const restore_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "restore a forgotten fact"));
  GITMEM_TRY(const auto found, find_forgotten(request.id, where));
  const auto& item = found.item;

  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto present, facts::fact_with_id(memory, item.id));
  if (present)
    return fail(errc::refused, "{} has been restored already", item.id);
  GITMEM_TRY(const auto alike,
             memory.facts({.state = storage::standing::any, .wording = wording_key(item.text)},
                          item.place.repo));
  for (const auto& other : alike)
    if (other.superseded_by.empty() && item.superseded_by.empty() &&
        other.place.shelf == item.place.shelf &&
        facts::reach_of(other.place) == facts::reach_of(item.place))
      return fail(errc::refused, "{} says the same by now", other.id);
  facts::fact_edits edits;
  edits.restore(item);
  GITMEM_TRY(auto decided, conclude_edit({item.id, "restore"}, edits, where));
  decided.report.changes.front().kind = change_kind::added;
  return decided;
}

}  // namespace gitmem::edit
