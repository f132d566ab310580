#pragma once

#include <set>

#include "messages/model/changeset.hpp"
#include "messages/model/fact.hpp"

/// Takes a session's traces out of files and commits.
namespace gitmem::purge {

/// What gives away that a line or a file came from a session.
struct traces {
  std::string session;
  std::string source_id;  ///< The agent's own id for it, which the hooks' logs use.
  /// The facts that go with it.
  std::set<std::string, std::less<>> ids;
  /// Every wording that those have had, unless a fact that stays has it too.
  std::set<std::string> texts;
  /// Those that no other fact has. A topic may be named after what the session said.
  std::set<std::string> topics;
};

/// Whether the session gave the fact its words.
bool came_from(const fact& item, std::string_view session);
bool cites(const fact& item, std::string_view session);
/// A fact that stays, without any mention of the session or of the facts that go.
fact without_traces(fact item, const traces& gone);

/// Takes the traces out of any file of a memory repo, in any of its versions, and out of commit
/// messages. Other sessions and what people wrote in documents stay as they are.
history_filter filter_removing(traces gone);

}  // namespace gitmem::purge
