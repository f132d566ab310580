#pragma once

#include <map>
#include <optional>
#include <vector>

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"
#include "messages/requests/dream.hpp"

/// Collects the changes to facts that a job decides on, and turns them into changesets.
namespace gitmem::facts {

/// What is to become of one fact.
struct fact_edit {
  std::optional<fact> before;  ///< Nothing for a new fact.
  std::optional<fact> after;   ///< Nothing for a removed one.
  removal_reason reason = removal_reason::prune;
  bool restores = false;
};

/// The changes that a job has decided on so far. Several edits of one fact fold into one, so that
/// a later step can work on what an earlier one left.
class fact_edits {
 public:
  void add(fact item);
  /// Adds a fact whose earlier removal is to be cancelled.
  void restore(fact item);
  /// `stored` is the fact as the index gave it, or as these edits have it by now.
  void revise(const fact& stored, fact after);
  void remove(const fact& stored, removal_reason reason);

  /// The edit of this id, if there is one.
  const fact_edit* find(std::string_view id) const;
  /// The stored facts as they will be: revised, and without removed ones. Adds nothing.
  std::vector<fact> revised(std::vector<fact> stored) const;
  /// The same with the new facts appended.
  std::vector<fact> applied_to(std::vector<fact> stored) const;

  /// In the order of their first edit, without those that came to nothing.
  std::vector<fact_edit> all() const;
  bool empty() const;

  std::vector<operation> operations(repo_kind repo) const;
  /// One for each repo that changes, the user's first.
  std::vector<changeset> changesets(const workspace& where, const std::string& message) const;
  /// The edits in a reader's terms.
  std::vector<fact_change> describe() const;

 private:
  fact_edit& entry(const fact& stored, bool exists);

  std::vector<fact_edit> edits_;
  std::map<std::string, std::size_t, std::less<>> positions_;
};

}  // namespace gitmem::facts
