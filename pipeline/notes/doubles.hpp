#pragma once

#include "messages/requests/review.hpp"
#include "pipeline/notes/shelves.hpp"

/// A pull request or an issue has one note. Imports, copies and releases can leave more.
namespace gitmem::notes {

/// Such as `github-pr:owner/repo#7`, from its key or an alias. Empty for other kinds of note.
std::string identity_of(const note& item);

/// The shared and local notes of one identity, the latest first.
std::vector<filed_note> notes_with_identity(std::string_view identity, const repo_ref& repo);

/// The first, with the names of the others and all that only they say.
note merged(const std::vector<filed_note>& doubles);

struct merged_doubles {
  std::vector<operation> operations;  ///< On the project's repo.
  std::vector<settlement> settled;
};
merged_doubles merge_doubles(const workspace& where);

}  // namespace gitmem::notes
