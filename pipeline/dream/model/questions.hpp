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
  /// Half of the last question that a provider found too long; 0 if none has.
  std::size_t longest_question = 0;

  static bookmarks read(const repo_ref& repo);
  put_file store() const;

  /// The sessions that are new or have grown, the oldest first.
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

/// What a question is made from.
struct material {
  const workspace& where;
  const storage::memory& memory;
  const private_filter& filter;
  std::size_t bytes = 0;  ///< The most that its text may have.
};

/// What lasts in the next unread sessions. Marks those that hold nothing to show.
result<std::optional<inquiry>> next_reading(bookmarks& marks, const material& from);
/// Which side holds in the next open conflicts that no model has seen.
result<std::optional<inquiry>> next_conflicts(const bookmarks& marks, const material& from);
/// Which of the next facts that earlier releases dreamed are worth keeping.
result<std::optional<inquiry>> next_old_facts(const bookmarks& marks, const material& from);

/// What a reading showed, by which its answer is checked.
struct shown_in_reading {
  workspace where;
  std::vector<line> lines;
  std::vector<fact> known;  ///< The first is `F1`.
};
result<understood> understand_reading(const shown_in_reading& shown, std::string_view answer,
                                      const std::string& model);

}  // namespace gitmem::dream::model
