#pragma once

#include "pipeline/report/card.hpp"
#include "pipeline/report/commit_detail.hpp"

namespace gitmem::report {

/// A commit of the project itself.
struct commit_card {
  std::string hash;
  std::string subject;
  std::string author;
  timestamp time;
  strings files;
};
commit_card commit_card_of(const project_commit& commit);

/// None if the project's history cannot be read, which is no reason to withhold the fact.
std::vector<commit_card> commits_behind(const fact& item, const workspace& where);

struct feature_card {
  std::string title;
  feature_status status = feature_status::active;
  std::string why;
  commit_card commit;
};
/// Those that have all the words, the newest first.
result<std::vector<feature_card>> list_features(const std::string& words, const workspace& where);

/// A decision with its context, or an anti-pattern with its rule.
struct lesson_card {
  fact_card fact;
  std::string statement;
  std::string rationale;
  facts::level weight = facts::level::medium;
};

/// A person's pick among options that an agent offered.
struct pick_card {
  std::string question;
  std::string answer;
  std::string session;
  std::size_t event = 0;
  timestamp time;
};

struct lesson_list {
  std::vector<pick_card> picks;  ///< The latest first.
  std::vector<lesson_card> decisions;
  std::vector<lesson_card> anti_patterns;
};
/// Those that have all the words, the weightiest first.
result<lesson_list> list_lessons(const std::string& words, const source& from);

}  // namespace gitmem::report
