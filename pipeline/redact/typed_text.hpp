#pragma once

#include "messages/model/fact.hpp"
#include "pipeline/redact/redactor.hpp"

/// Redacts the facts that a person typed into a file.
namespace gitmem::redact {

/// A line that a person typed into a fact file has come in past the redactor. Until it is written
/// back, the built-in rules go over it each time it is said.
inline void clean_typed_text(fact& item) {
  if (!item.hand_edited)
    return;
  if (const auto redacted = redactor::create({}))
    item.text = (*redacted)(item.text);
}

}  // namespace gitmem::redact
