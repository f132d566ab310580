#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/notes.hpp"
#include "pipeline/notes/shelves.hpp"

namespace gitmem::notes {

/// The one note of a pull request or an issue, which is rewritten as that moves on and keeps a
/// history at its end.
class tracked_note {
 public:
  tracked_note(const std::string& identity, const workspace& where);

  /// With its doubles merged in.
  const std::optional<note>& earlier() const { return earlier_; }

  /// Makes `fresh` the note, with the id, the names and the history of the earlier one and one more
  /// line of history. `own_headings` are the sections that it replaces; any other stays.
  decision<note_report> replace_with(note fresh, const strings& own_headings,
                                     const std::string& history_line) const;

 private:
  const workspace& where_;
  std::vector<filed_note> stored_;
  std::optional<note> earlier_;
};

inline decision<note_report> unless_dry_run(bool dry_run, decision<note_report> decided) {
  if (dry_run) {
    decided.changes.clear();
    decided.report.file.clear();
  }
  return decided;
}

}  // namespace gitmem::notes
