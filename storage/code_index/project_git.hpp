#pragma once

#include <set>

#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/model/commit.hpp"
#include "messages/model/repo.hpp"

/// Reads a project's commits and files with the `git` program.
namespace gitmem::storage::inline code_index {

/// Where a line of history ends.
struct tip {
  std::string hash;
  std::string branch;
};

struct tracked_file {
  std::string path;
  std::string content;  ///< Its hash.
  bool executable = false;
};

/// A user's repository, read by running `git`: libgit2 cannot open a SHA-256 repository, walk a
/// shallow one or read a sparse index. It changes nothing, and does not fetch what a partial
/// clone lacks unless it is allowed to.
class project_git {
 public:
  /// Fails with `not_found` if the folder is in no repository. A folder below the top of one
  /// stands for a project of its own, and sees only its own files and their commits.
  static result<project_git> open(const fs::path& folder, const environment& env);

  /// For the content of one commit or one file that somebody has asked to see.
  void allow_fetching();

  const fs::path& folder() const { return folder_; }
  const fs::path& hooks_folder() const { return hooks_folder_; }
  /// Shared by all worktrees.
  const fs::path& git_folder() const { return git_folder_; }
  /// The commits whose parents a shallow clone lacks.
  const std::set<std::string>& boundary() const { return boundary_; }

  /// The checkout's first, then those of local branches and other worktrees. Empty without commits.
  result<std::vector<tip>> tips() const;
  result<std::string> resolve(std::string_view revision) const;
  /// The commits that lead to `from` and not to `without`, each before its parents. With
  /// `with_parents`, their hashes follow each commit's own.
  result<strings> list(const strings& from, const strings& without,
                       bool with_parents = false) const;
  /// In the same order, as git has them: neither redacted nor classified.
  result<std::vector<project_commit>> read(const strings& hashes) const;
  result<std::vector<tracked_file>> tracked_files() const;

  /// Any other reading command. A failure's message is git's own.
  result<std::string> run(strings arguments, std::string input = {}) const;
  /// The same for `git log`, with every setting of the user's that changes its output undone.
  result<std::string> log(strings arguments, std::string input = {}) const;

 private:
  fs::path folder_;
  environment env_;
  fs::path hooks_folder_;
  fs::path git_folder_;
  bool is_subfolder_ = false;
  std::set<std::string> boundary_;
};

/// The fields of output that `-z` asked for, empty ones too.
std::vector<std::string_view> fields_of(std::string_view output);

}  // namespace gitmem::storage::inline code_index
