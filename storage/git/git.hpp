#pragma once

#include <memory>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

struct git_repository;

/// Opens and commits to a memory repo through libgit2.
namespace gitmem::storage::inline git {

/// Happens on first use.
void start_libgit2();

/// Whether a path is never committed. Decided here and not by `.gitignore`, which people edit and
/// their global rules extend.
bool is_machine_local(std::string_view path);

/// What makes a commit a merge.
struct merge_parent {
  std::string theirs;
  bool drops_ours = false;  ///< It is the only parent.
};

/// A memory repo through libgit2. Only the engine may use it.
class git_repo {
 public:
  static result<git_repo> open(const fs::path& root);
  static result<git_repo> create(const fs::path& root);

  /// Commits the work tree's state of these paths, leaving out local ones and kept sessions.
  /// Returns the commit's hash, or nothing if they are committed as they are. A merge that adds
  /// nothing to the other side's commit moves the branch there.
  result<std::string> commit(const strings& paths, std::string_view message,
                             merge_parent merged = {});

  /// The paths that differ from the last commit, deleted ones and new memory files included.
  result<strings> changed_paths() const;
  /// A file's content in a commit, by default the last; empty if it has none.
  std::string committed(const std::string& path, const std::string& commit = "HEAD") const;
  /// Whether the last commit has this path.
  bool tracks(const std::string& path) const;
  /// Whether this branch is checked out, and git is in the middle of no merge or rebase.
  bool is_settled_on(std::string_view branch) const;
  /// The hash of the last commit; empty if there is none.
  std::string head() const;

  /// Points the branch at the last commit and checks it out. The one that is left goes, unless it
  /// is `main`.
  result<void> switch_to(const std::string& branch) const;
  /// Fails with `conflict` unless the branch is at `from`. An empty commit is no branch.
  result<void> move_branch(const std::string& branch, const std::string& from,
                           const std::string& to) const;

 private:
  friend class git_objects;

  explicit git_repo(git_repository* handle);

  std::shared_ptr<git_repository> handle_;
};

/// The hash that git would give a file's content; empty if it cannot be read.
std::string blob_hash(const fs::path& file);

}  // namespace gitmem::storage::inline git
