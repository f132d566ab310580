#pragma once

#include <map>

#include "messages/model/changeset.hpp"
#include "storage/git/git_objects.hpp"
#include "storage/git/remote.hpp"

/// Reads, writes and moves a memory repo's other branches, without touching its work tree.
namespace gitmem::storage::inline git {

struct branch_tip {
  std::string commit;
  std::string subject;
};

/// Paths and what they are to hold. An empty content deletes the file.
using file_contents = std::map<std::string, std::string>;

/// A memory repo's other branches: those of its remote if it has one, and else its own. Nothing
/// here touches the work tree or moves a branch of the repo itself.
class branches {
 public:
  static result<branches> open(const repo_ref& repo, const workspace& where);

  /// As it was configured; empty without a remote.
  const std::string& remote_url() const { return remote_url_; }
  std::string user_name() const;

  result<void> fetch() const;
  /// GitHub keeps a pull request's last commit after its branch has gone.
  result<void> fetch_pull(std::size_t number) const;
  /// By name, as they were at the last fetch.
  result<std::map<std::string, branch_tip>> tips() const;

  /// The commit that git takes this for; empty if there is none.
  std::string resolve(const std::string& revision) const;
  /// Empty for unrelated histories.
  std::string fork_point(const std::string& one, const std::string& other) const;
  /// The newest commit up to `tip` with these words in its message; empty if there is none.
  std::string find_commit(const std::string& tip, const std::string& words) const;
  result<strings> changed_paths(const std::string& from, const std::string& to) const;
  std::string read(const std::string& commit, const std::string& path) const;
  /// Whether any file of the commit, outside the sessions, has this text.
  bool mentions(const std::string& commit, const std::string& text) const;

  /// A commit of `base` with these files changed. Its parents are `previous`, if any, and `base`.
  result<std::string> commit(const std::string& base, const std::string& previous,
                             const file_contents& files, const std::string& message) const;
  /// Moves the remote's branches, all of them or none.
  result<void> push(const std::vector<branch_move>& moves) const;

 private:
  branches(const repo_ref& repo, const workspace& where, git_repo opened);

  /// Git's output without its last line end.
  result<std::string> git(const strings& arguments) const;

  repo_ref repo_;
  environment env_;
  git_repo opened_;
  remote origin_;
  std::string remote_url_;
};

}  // namespace gitmem::storage::inline git
