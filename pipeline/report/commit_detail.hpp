#pragma once

#include "pipeline/code_history/history.hpp"

/// One commit, or one line of a file, with the sessions and facts behind it.
namespace gitmem::report {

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
  std::vector<code_history::authorship> sessions;
  std::vector<code_history::tied_fact> facts;
};

/// Takes any revision, also one that has not been ingested or has been rewritten since.
result<commit_detail> describe_commit(std::string_view ref, const workspace& where);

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
  std::vector<code_history::authorship> sessions;
  std::vector<code_history::tied_fact> facts;
};

/// `place` is `PATH` or `PATH:LINE`, as it was typed.
result<blame_report> blame(std::string_view place, const workspace& where);

}  // namespace gitmem::report
