#pragma once

#include "messages/model/commit.hpp"
#include "messages/model/episode.hpp"
#include "pipeline/facts/lessons.hpp"

/// What can be asked of the project's own history. It answers from what has been ingested, and a
/// project of which nothing has been has an empty history.
namespace gitmem::code_history {

struct feature {
  project_commit commit;  ///< Its `feature` is the name, and its body the description.
  feature_status status = feature_status::active;
  std::string why;  ///< For another status than `active`, such as "reverted in 1a2b3c4".
};

/// The newest first.
result<std::vector<feature>> features(const workspace& where);
result<std::vector<project_file>> files(const workspace& where);
/// The newest first. Without a path, all; the path of a file or folder is relative to the checkout.
result<std::vector<project_commit>> commits_of_path(std::string_view path, std::size_t limit,
                                                    const workspace& where);

enum class fact_tie { named, session, entity };
constexpr auto names_of(fact_tie) {
  return names("named", "session", "entity");
}

struct tied_commit {
  project_commit commit;
  fact_tie tie = fact_tie::named;
};
struct tied_fact {
  fact item;
  fact_tie tie = fact_tie::named;
};

/// A session that made a commit.
struct authorship {
  std::string session;
  std::string agent;
  std::string request;    ///< What the person asked for; empty if the session does not tell.
  std::size_t event = 0;  ///< Of the request.
  timestamp time;
  bool committed = false;  ///< It ran the commit. Otherwise it only edited the files.
  std::optional<episode>
      work;  ///< The episode that the request belongs to, once it has been looked up.
};

/// Those that it names come first.
result<std::vector<tied_commit>> commits_of_fact(const fact& item, const workspace& where);
result<std::vector<project_commit>> commits_of_session(std::string_view id, const workspace& where);

struct history_totals {
  std::size_t commits = 0;  ///< Without the skipped ones.
  std::size_t skipped = 0;
  std::size_t features = 0;
  std::size_t files = 0;
  std::size_t decisions = 0;
  std::size_t anti_patterns = 0;
  std::optional<timestamp> last_ingest;
  std::optional<project_commit> last_skip;
};

result<history_totals> totals(const storage::memory& memory, const workspace& where);

}  // namespace gitmem::code_history
