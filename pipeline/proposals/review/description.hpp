#pragma once

#include "messages/requests/proposals.hpp"
#include "pipeline/proposals/delta.hpp"

/// A proposal in its reviewer's terms.
namespace gitmem::proposals::review {

/// Names counts and topics and no fact's words, since it becomes a commit's subject.
std::string title_of(std::string_view branch, const delta& changes);
strings paths_of(const delta& changes);
/// What needs most care comes first. Quotes from the project's sessions.
std::vector<proposed_change> describe(const delta& changes, const workspace& where);

/// Markdown that shows this text as it is, and mentions or links nobody.
std::string as_markdown(std::string_view text);
/// A pull request's body: the changes, and UMX's fact-delta block.
std::string body_of(std::string_view branch, const delta& changes, const workspace& where);
/// The ids that a body's fact-delta block adds. Nothing if it has no valid block.
std::optional<strings> announced_additions(std::string_view body);
/// A body that bears UMX's mark of an older format needs none.
bool lacks_delta_block(std::string_view body);

}  // namespace gitmem::proposals::review
