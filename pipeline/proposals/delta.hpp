#pragma once

#include <functional>
#include <map>

#include "pipeline/facts/edits.hpp"

/// What a proposal changes, and how that is laid on a repo's files.
namespace gitmem::proposals {

struct file_edit {
  std::string before;
  std::string after;  ///< Empty for a deleted file.
};

/// What a proposal changes. Facts go by id, so that it can be laid on any later state of `main`.
struct delta {
  facts::fact_edits facts;
  strings tombstones;  ///< As lines of their file.
  /// Whatever else differs: other files, and the prose of fact files.
  std::map<std::string, file_edit> files;

  bool empty() const { return facts.empty() && tombstones.empty() && files.empty(); }
};

/// One state of a repo's files.
struct snapshot {
  repo_kind repo = repo_kind::project;
  /// Empty for a file that is not there.
  std::function<std::string(const std::string& path)> read;
  /// Whether it has, or has had, a fact of this id anywhere.
  std::function<bool(const std::string& id)> knows = [](const std::string&) { return true; };
};

/// The paths that only a reviewed change may alter.
bool is_governed_path(std::string_view path);
/// `MEMORY.md` and its like, which are made anew from the facts.
bool is_summary_path(std::string_view path);

/// The fact as the edit leaves it or, for a removal, finds it.
const fact& subject_of(const facts::fact_edit& edit);
/// Whether the edit puts words before the agents that were not there.
bool brings_text(const facts::fact_edit& edit);
/// Whether the fact only becomes stable with time, which is nothing to tell a reader.
bool only_settles(const facts::fact_edit& edit);
void take_edit(facts::fact_edits& edits, const facts::fact_edit& edit);

delta difference(const strings& paths, const snapshot& before, const snapshot& after,
                 timestamp now);
void fold(delta& earlier, const delta& later);
/// Without the edits of these facts, and without the links that other edits make to them.
delta without(const delta& whole, const strings& ids);
/// The ids of its facts that come from one of these sessions.
strings taught_by(const strings& sessions, const delta& changes);
/// What is left to do on another state. Fields that have changed there since keep their values,
/// unless the delta changes them too.
delta rebased(const delta& changes, const snapshot& base);

/// The files that a rebased delta makes of its base. Fails if the base has changed one of its
/// `files` in another way.
result<std::map<std::string, std::string>> lay_out(const delta& changes, const snapshot& base,
                                                   const revision& stamp);

}  // namespace gitmem::proposals
