#pragma once

#include "config/workspace.hpp"
#include "messages/requests/notes.hpp"

/// Decides whether a piece of work is worth a note.
namespace gitmem::notes {

struct appraisal {
  note_verdict verdict = note_verdict::skipped;
  note_reason reason = note_reason::no_signal;
  int score = 0;
  std::string explanation;
};

/// `work` is without its generated files.
appraisal appraise(const learning& work, std::string_view project);

/// Whether the later work, within a day of the earlier, is the same task and adds nothing to it.
bool is_near_repeat(const learning& later, const learning& earlier);

/// The work within its limits, on single lines and without credentials. Fails if it has any, unless
/// they are allowed: then it is left as it was typed.
struct checked_learning {
  learning work;
  std::string credentials;  ///< Their kinds and fields, if they were allowed.
  strings generated_files;
};
result<checked_learning> check_learning(const learn_request& request, const workspace& where);

}  // namespace gitmem::notes
