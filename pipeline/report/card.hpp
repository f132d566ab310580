#pragma once

#include "pipeline/recall/search.hpp"
#include "pipeline/report/choice.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::report {

enum class fact_standing { active, draft, quarantined, replaced };
constexpr auto names_of(fact_standing) {
  return names("active", "draft", "quarantined", "replaced");
}

/// A fact in a list.
struct fact_card {
  std::string id;
  std::string text;
  std::optional<fact_kind> kind;
  fact_scope scope = fact_scope::project;
  std::string topic;  ///< Of a file or folder scope, the path.
  int strength = 0;
  std::string agent;
  fact_standing standing = fact_standing::active;
  std::optional<task_status> task;
  timestamp created;
  timestamp worded;  ///< When it got these words.
  timestamp changed;
  bool principle = false;
  bool stale = false;
  bool in_conflict = false;
  std::string seen;  ///< For `action::seen`.
};

/// One project's memory, with current indexes.
struct source {
  const storage::memory& memory;
  const workspace& where;
  /// Gives a search its query's vector, where search is hybrid.
  std::function<void(recall::search_request&, embedded_kind)> add_meaning = [](auto&, auto) {};
};

/// No secret is shown to anybody, and nothing in quarantine to an agent.
bool may_show(const fact& item, const workspace& where);
/// By any unique part of its id. One that may not be shown is not found.
result<fact> find_shown(std::string_view id, const source& from);

bool has_stale_code(const fact& item, const workspace& where);
fact_card card_of(fact item, const source& from);
/// Leaves out those that may not be shown.
std::vector<fact_card> cards_of(std::vector<fact> facts, const source& from);
result<std::vector<fact_card>> cards_for(const storage::fact_query& query, const source& from);
/// Nothing unless there is a fact with exactly this id, and it may be shown.
std::optional<fact_card> card_with_id(const std::string& id, const source& from);

choice offer(std::string key, std::string label, action_kind what, const fact_card& card);
/// All that a person can do to the fact as it stands.
std::vector<choice> choices_for(const fact_card& card);

}  // namespace gitmem::report
