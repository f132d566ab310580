#pragma once

#include <functional>
#include <map>

#include "pipeline/dream/gather/advice.hpp"
#include "pipeline/dream/model/excerpt.hpp"
#include "pipeline/providers/ask.hpp"

/// The questions for a model, and how its answers are read.
namespace gitmem::dream::model {

/// How far models have come in one project. Losing it costs calls.
struct bookmarks {
  struct place {
    std::size_t event = 0;
    std::string whole_at;  ///< The session's state when it was last read to its end.
  };

  std::map<std::string, place> sessions;
  std::set<std::string> judged;  ///< The keys of cases.
  std::optional<timestamp> last_finished;
  std::optional<timestamp> last_failed;
  int unreadable_answers = 0;  ///< To the question that is next.

  static bookmarks read(const repo_ref& repo);
  put_file store() const;

  /// Live sessions that are new or have grown, the newest first.
  std::vector<session_file> unread(const repo_ref& repo) const;
};

struct understood {
  gather::advice given;
  std::size_t proposed = 0;
  std::size_t ungrounded = 0;
};

/// One thing to ask, with how to read the answer and how to mark it as asked.
struct inquiry {
  providers::question asked;
  std::function<result<understood>(std::string_view answer, const std::string& model)> understand;
  std::function<void(bookmarks&)> mark;
};

/// What the next promising part of an unread session holds. Marks those that promise nothing.
result<std::optional<inquiry>> next_reading(bookmarks& marks, const private_filter& filter,
                                            const storage::memory& memory, const workspace& where);

/// What to make of the next few drafts and conflicts that no model has seen.
result<std::optional<inquiry>> next_judging(const bookmarks& marks, const private_filter& filter,
                                            const storage::memory& memory, const workspace& where);

}  // namespace gitmem::dream::model
