#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"
#include "messages/base/time.hpp"

/// A commit of the user's project, and what was learned from it.
namespace gitmem::inline model {

enum class commit_category { other, feat, fix, docs, refactor, perf, test, chore, revert };
constexpr auto names_of(commit_category) {
  return names("other", "feat", "fix", "docs", "refactor", "perf", "test", "chore", "revert");
}

/// What a reader can learn from a commit.
enum class observation {
  what_changed,
  problem_solution,
  how_it_works,
  discovery,
  gotcha,
  decision,
  trade_off
};
constexpr auto names_of(observation) {
  return names("what-changed", "problem-solution", "how-it-works", "discovery", "gotcha",
               "decision", "trade-off");
}

enum class file_change { modified, added, deleted };
constexpr auto names_of(file_change) {
  return names("modified", "added", "deleted");
}

struct changed_file {
  std::string path;
  file_change how = file_change::modified;
  /// The start of the content's hash: the new content's or, of a deleted file, the old one's.
  std::int64_t content = 0;
};

/// A commit of the project itself, as opposed to one of its memory.
struct project_commit {
  std::string hash;
  std::string author;
  timestamp authored;  ///< An amend and a rebase keep it.
  timestamp committed;
  std::string subject;
  std::string body;
  std::size_t parents = 1;
  std::vector<changed_file> files;

  commit_category category = commit_category::other;
  observation kind = observation::what_changed;
  strings entities;
  std::string feature;  ///< The name of what it adds, if it adds something.
  std::string skipped;  ///< Why it is noise, if it is.

  std::string repo;         ///< One of `git.extra_repos`; empty for the project's own.
  std::string branch;       ///< Empty if the checkout has it; otherwise a branch that does.
  std::int64_t number = 0;  ///< Its row in the history's index.

  std::string_view short_hash() const { return std::string_view{hash}.substr(0, 7); }
};

enum class undoing { reverted, removed };

enum class feature_status { active, deprecated, planned };
constexpr auto names_of(feature_status) {
  return names("active", "deprecated", "planned");
}

/// A tracked file of the project.
struct project_file {
  std::string path;
  std::string purpose;
  strings names;     ///< What it defines; of a document, its headings.
  std::string text;  ///< The start of its comments or its prose.
  std::string repo;
  std::int64_t number = 0;  ///< Its row in the history's index.
};

}  // namespace gitmem::inline model
