#pragma once

#include "config/workspace.hpp"
#include "messages/requests/models.hpp"

namespace gitmem::report {

enum class answer_kind { fact, note, decision, anti_pattern, feature, commit, file };
constexpr auto names_of(answer_kind) {
  return names("fact", "note", "decision", "anti-pattern", "feature", "commit", "file");
}

struct question {
  std::string text;
  std::size_t limit = 10;
  std::optional<answer_kind> only;
  text_vector meaning;  ///< Of `words_to_embed`. With it, answers are found by their meaning too.
};

/// The question, without what was pasted into it.
std::string words_to_embed(const question& asked);

struct answer {
  answer_kind kind = answer_kind::fact;
  std::string id;  ///< A fact's or a note's id, a commit's hash or a file's path.
  std::string text;
  std::string excerpt;  ///< Where the question's words stand, if not in `text`.
  std::string remark;   ///< What a reader must know, such as that it was reverted.
  std::string repo;
  strings files;
  std::optional<timestamp> time;
  double relevance = 0;  ///< From 0 to 1. It also orders the answers.
};

/// One ranking of facts, notes, decisions, anti-patterns, features, commits and files.
result<std::vector<answer>> query(const question& asked, const workspace& where);

}  // namespace gitmem::report
