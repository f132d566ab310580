#pragma once

#include "pipeline/recall/entry_ranking.hpp"

namespace gitmem::recall {

/// Why something is said.
enum class reason {
  requested,
  words,
  command,
  error,
  path,
  conflict,
  procedure,
  skill,
  handover,
  task,
  convention,
  rule,
  proven_command,
  digest,
  working_set,
  artifact,
  layer,
  background,  ///< From another agent's instruction file, while memory is thin.
  work_in_progress,
  mistake,
  episode,
  files,
};
constexpr auto names_of(reason) {
  return names("requested", "keyword", "command", "error", "path", "conflict", "procedure", "skill",
               "handover", "task", "convention", "rule", "proven-command", "digest", "working-set",
               "artifact", "layer", "background", "wip", "mistake", "episode", "files");
}

/// Why something is not.
enum class omission {
  too_weak,
  off_topic,
  outscored,
  over_budget,
  said_before,
  restated,
  overridden,
  elsewhere,
  expired,
  closed,
  stale,
  withdrawn,
  unearned,
  instructed,
};
constexpr auto names_of(omission) {
  return names("too weak a match", "not about the request", "far behind the best match",
               "over the budget", "already said", "says nothing new",
               "a more specific fact applies", "applies elsewhere", "expired", "a closed task",
               "its code has changed", "forgotten or edited",
               "an earlier release dreamed it, and it does not clear the bar",
               "the agent's instruction files say it");
}

/// One thing that memory could say: a fact, or a piece of a document.
struct remark {
  reason why = reason::words;
  std::string id;
  std::string text;  ///< One line, except for a procedure's steps.
  std::string title;
  std::string source;  ///< The file that it comes from.
  repo_kind repo = repo_kind::project;
  std::string project;  ///< The other project that it comes from, if it does.
  std::string context;  ///< Words that go for each line of a note, as the goal of a piece of work.

  std::optional<fact> item;
  const storage::index_reader* index = nullptr;  ///< With `row`, where the fact or note is indexed.
  storage::row_id row = 0;

  std::string trigger;  ///< What of its own matched, such as its words or a pattern.
  std::string skill;    ///< The skill that routed it.
  double score = 0;
  bool by_synonym = false;
  strings rivals;  ///< The active facts that contradict it.
};

/// Of a note, the remark is the whole until the caller cuts it down.
remark remark_of(indexed_entry found, reason why);

/// The facts with this key in any of the stores, the most specific and then the most trusted first.
std::vector<remark> keyed_facts(text::indexes stores, storage::schema::key_type type,
                                std::string_view value, reason why, std::size_t limit);
std::optional<remark> active_fact(text::indexes stores, std::string_view id, reason why);

/// Higher for a fact that holds in fewer places.
int specificity(const fact& item);
/// UMX's word for how it was found.
std::string_view fidelity(const remark& said);
/// Such as `keyword:port,db`.
std::string explanation(const remark& said);

}  // namespace gitmem::recall
