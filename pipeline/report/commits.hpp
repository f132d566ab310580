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
/// The newest first.
result<std::vector<feature_card>> list_features(const workspace& where);

/// A decision with its context, or an anti-pattern with its rule.
struct lesson_card {
  fact_card fact;
  std::string statement;
  std::string rationale;
  facts::level weight = facts::level::medium;
};

struct lesson_list {
  std::vector<lesson_card> decisions;
  std::vector<lesson_card> anti_patterns;
};
/// The weightiest first.
result<lesson_list> list_lessons(const source& from);

}  // namespace gitmem::report
