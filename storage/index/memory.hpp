#pragma once

#include <memory>
#include <vector>

#include "config/workspace.hpp"
#include "messages/model/note.hpp"
#include "storage/index/query.hpp"

/// A project's index and the user's, read as one.
namespace gitmem::storage::inline index {

/// Reads what a workspace knows from the indexes of its project and its user. A repo that does not
/// exist is an empty one. For one thread at a time.
class memory {
 public:
  /// Fails with `damaged` if an existing repo has no readable index.
  static result<memory> open(const workspace& where);

  /// From both repos, unless one is named.
  result<std::vector<fact>> facts(const fact_query& query,
                                  std::optional<repo_kind> only = std::nullopt) const;
  /// The fact of any standing with this id, or with the only id that has this part.
  result<fact> find(std::string_view id_or_part) const;

  result<std::vector<note>> notes() const;
  result<std::vector<file_totals>> totals(repo_kind repo) const;
  result<std::vector<unreadable>> problems() const;

 private:
  struct indexes;

  std::shared_ptr<indexes> indexes_;
};

/// Whether the index has seen the repo's files as they are now. Looks at stamps only.
bool index_is_current(const repo_ref& repo);

}  // namespace gitmem::storage::inline index
