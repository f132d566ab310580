#pragma once

#include <chrono>
#include <optional>

#include "config/workspace.hpp"

/// Fetches and pushes with the user's own `git` program.
namespace gitmem::storage::inline git {

/// The one branch that sync moves.
inline constexpr std::string_view main_branch = "main";

/// Runs the user's `git` in a memory repo, and returns its output. A failure has git's own words.
result<std::string> run_git(const repo_ref& repo, const environment& env, const strings& arguments,
                            std::string input = {});

/// The URL of `origin`; empty if the repo has none.
std::string origin_of(const repo_ref& repo, const environment& env);
/// Refuses a URL that git would take for an option or a command.
result<void> check_remote_url(std::string_view url);
result<void> set_origin(const repo_ref& repo, const environment& env, const std::string& url);
/// Text without the passwords and tokens of the URLs in it.
std::string without_credentials(std::string_view text);

/// A repo's remote, reached with the user's own git and credentials. It never prompts, and gives up
/// after `sync.timeout_seconds`.
///
/// Calls fail with `io` or `timeout` if the remote is out of reach, with `refused` if it says no,
/// and with `conflict` if a branch has moved on.
class remote {
 public:
  /// `address` is a URL, or the name of a remote.
  remote(repo_ref repo, const workspace& where, std::string address = "origin");

  /// The commit that a branch has there; empty if there is no such branch.
  result<std::string> head_of(std::string_view branch) const;
  /// The same, once it has been fetched to `refs/remotes/origin/<branch>`.
  result<std::string> fetch(std::string_view branch) const;
  /// With `replacing`, it overwrites the branch if that still has this commit (empty: if there is
  /// none). An empty `commit` deletes the branch.
  result<void> push(std::string_view commit, std::string_view branch,
                    const std::optional<std::string>& replacing = std::nullopt) const;

  /// Any other command of git's that uses the network. Returns its output.
  result<std::string> run(const strings& arguments) const;

 private:
  repo_ref repo_;
  environment env_;
  std::string address_;
  std::chrono::seconds timeout_;
};

}  // namespace gitmem::storage::inline git
