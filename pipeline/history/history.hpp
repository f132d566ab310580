#pragma once

#include "messages/commit.hpp"
#include "pipeline/history/lessons.hpp"

/// What can be asked of the project's own history. It answers from what has been ingested, and a
/// project of which nothing has been has an empty history.
namespace gitmem::history {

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
};

struct line_count {
  std::string path;
  std::size_t added = 0;
  std::size_t deleted = 0;
};

struct commit_detail {
  project_commit commit;
  std::optional<project_commit> reverted_by;
  std::vector<line_count> counts;  ///< Empty, like the diff, if a partial clone lacks the content.
  std::string diff;                ///< Redacted, and at most `git.max_diff_size` bytes.
  bool diff_is_cut = false;
  strings withheld;           ///< The files of credentials, which the diff leaves out.
  bool ends_history = false;  ///< A shallow clone lacks its parents, and so what it changed.
  std::vector<authorship> sessions;
  std::vector<tied_fact> facts;
};

/// Takes any revision, also one that has not been ingested or has been rewritten since.
result<commit_detail> describe_commit(std::string_view ref, const workspace& where);

/// Those that it names come first.
result<std::vector<tied_commit>> commits_of_fact(const fact& item, const workspace& where);
result<std::vector<project_commit>> commits_of_session(std::string_view id, const workspace& where);

/// Why a file, or one line of it, is as it is.
struct blame_report {
  std::string path;
  std::optional<std::size_t> line;
  std::string text;          ///< Of the line; empty in a file of credentials.
  bool is_withheld = false;  ///< It is such a line.
  /// Nothing while the line or the file is not committed, or if it is as old as `horizon`.
  std::optional<project_commit> commit;
  /// If that commit is noise, the one before it that was not.
  std::optional<project_commit> substance;
  /// Where a shallow clone's history ends, if the trail leads there. git gives that commit all that
  /// is older too, so it explains nothing.
  std::optional<project_commit> horizon;
  std::vector<project_commit> earlier;  ///< Other commits of the file.
  std::vector<authorship> sessions;
  std::vector<tied_fact> facts;
};

/// `place` is `PATH` or `PATH:LINE`, as it was typed.
result<blame_report> blame(std::string_view place, const workspace& where);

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

}  // namespace gitmem::history
