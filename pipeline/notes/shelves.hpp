#pragma once

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/notes.hpp"
#include "messages/requests/review.hpp"

/// Notes as their files have them, for steps that change them.
namespace gitmem::notes {

struct filed_note {
  note item;
  repo_ref repo;
  std::string path;  ///< A person may have put it elsewhere than `path_of` says.
  std::string content;
};

/// Files that cannot be read are passed over; `doctor` names them.
std::vector<filed_note> read_notes(const repo_ref& repo,
                                   std::optional<note_shelf> only = std::nullopt);
/// The same for the project and the user.
std::vector<filed_note> read_notes(const workspace& where,
                                   std::optional<note_shelf> only = std::nullopt);

/// The notes with this id or key, or else those with this part in their id.
std::vector<filed_note> notes_named(std::string_view name, const std::vector<filed_note>& among);
/// Fails unless the name means one note.
result<filed_note> find_note(std::string_view name, const workspace& where);
/// Whether a saved note is found by its file, and by the search that will have to find it later.
result<bool> is_found_again(const note_report& report, const workspace& where);

// These meet a conflict if the file has changed since it was read.
operation create(const note& item);
operation discard(const filed_note& old);
void rewrite(const filed_note& old, const note& item, std::vector<operation>& writes);

/// A person's word on the draft notes among `ids`, which lose them, or with `all` on every one.
decision<edit_report> judge_drafts(verdict word, bool all, strings& ids, const workspace& where);

/// Quotes the title only of a note that is committed.
std::string commit_message(std::string_view deed, const note& item);

/// Moves a note that tries to steer agents to the quarantine. Returns whether it did.
bool hold_if_unsafe(note& item);

/// Why such a note is held, to follow "because".
std::string why_held(const note& item);

/// Whether its status says that work is left, as `open`, `blocked` and `changes_requested` do.
bool is_unresolved(const note& item);

}  // namespace gitmem::notes
