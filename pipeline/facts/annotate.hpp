#pragma once

#include "messages/model/fact.hpp"

namespace gitmem::facts {

/// Fills in what a fact of free text lacks of its subject, value and cues, so that a later value
/// meets it and its commands and files bring it to mind. Changes nothing that is set.
void annotate(fact& item);

/// The same where `programs` are known to be programs, as those that a session ran are.
void annotate(fact& item, const strings& programs);

}  // namespace gitmem::facts
