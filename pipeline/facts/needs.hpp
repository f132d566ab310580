#pragma once

#include "config/workspace.hpp"
#include "messages/model/fact.hpp"

/// Records what a fact names in the checkout, so that it is withheld once that is gone.
namespace gitmem::facts {

/// Fills in `triggers::needs` with the paths, scripts and identifiers of the text that the
/// checkout has under version control. Asks git only if the text names any.
void note_needs(fact& item, const workspace& where);

/// Points the needs of identifiers that have moved to another file there.
void follow_moved_needs(fact& item, const workspace& where);

}  // namespace gitmem::facts
