#pragma once

#include "pipeline/proposals/outbox.hpp"
#include "pipeline/proposals/records.hpp"
#include "storage/git/branches.hpp"
#include "storage/github/pulls.hpp"

namespace gitmem::proposals {

/// All that is known of one open proposal.
struct dossier {
  std::string branch;
  storage::branch_tip tip;  ///< Empty while there is no branch.
  /// What its branch and its envelope would change on `main` as that is now.
  delta changes;
  std::optional<envelope> letter;
  std::optional<storage::github::pull_request> pull;

  std::size_t number() const { return pull ? pull->number : letter ? letter->number : 0; }
};

/// One repo's proposals, wherever they are: in the outbox, on branches, and in pull requests.
class desk {
 public:
  /// As this machine last saw them. The workspace must outlive the desk.
  static result<desk> open(const workspace& where, repo_kind kind);
  /// Of those repos that exist, the project's first.
  static result<std::vector<desk>> open_all(const workspace& where,
                                            std::optional<repo_kind> only = std::nullopt);

  /// Fetches, and takes note of the pull requests that were settled on GitHub.
  result<void> refresh();
  /// Fetches alone, for when `gh` cannot be used.
  result<void> fetch();

  /// Those with something left to review, on branches that start with `prefix`.
  result<std::vector<dossier>> dossiers(std::string_view prefix = {}) const;
  result<dossier> dossier_of(const std::string& branch, std::optional<envelope> letter) const;
  /// The branch to which a proposal of a rolling kind is to be added; empty if none is open.
  std::string open_branch(std::string_view prefix) const;
  proposal show(const dossier& file) const;

  /// Commits the changes to the dossier's branch, on top of `main`, and pushes that. Refuses to
  /// send private text to a remote.
  result<void> push(dossier& file, std::string_view subject_prefix = {});
  /// Opens the pull request, or brings its text up to date, and starts its review afresh.
  result<void> announce(dossier& file);
  void rule(const ruling& made);
  /// Keeps the dossier's envelope, with what is now known of where it went.
  void file_away(const dossier& file, const std::string& problem = {});
  /// The operations gathered so far, in a changeset if there are any.
  void hand_over(std::vector<changeset>& changes, const std::string& message);

  snapshot at(const std::string& commit) const;
  const workspace& where() const { return *where_; }
  revision stamp() const { return {where_->now, where_->machine}; }

  repo_ref repo;
  storage::branches git;
  std::optional<storage::github::hub> hub;
  std::string main;  ///< Empty while the remote has none.
  std::map<std::string, storage::branch_tip> tips;
  std::vector<storage::github::pull_request> pulls;  ///< The open ones, after a refresh.
  std::vector<envelope> outbox;
  rulings settled;
  std::vector<operation> operations;

 private:
  desk(const workspace& where, repo_ref place, storage::branches opened)
      : repo{std::move(place)}, git{std::move(opened)}, where_{&where} {}

  result<void> read_tips();
  result<void> reopen_unshared_branches();
  result<void> check_discreet(const dossier& file) const;
  result<delta> delta_at(const std::string& head) const;
  result<void> note_closed(const storage::github::pull_request& pull);
  result<void> note_struck_lines(const storage::github::pull_request& pull);

  const workspace* where_;
  strings purged_;  ///< Sessions, whose facts no approval may bring back.
};

/// Starts the subject of a commit that adds nothing to a proposal but its review.
inline constexpr std::string_view review_subject = "umx: review of ";

/// The desk and dossier of a pull request's number, or of any unique part of a branch.
result<std::pair<desk, dossier>> look_up(const std::string& wanted, std::optional<repo_kind> only,
                                         const workspace& where, bool fetches = true);
/// `12` for `12` and `#12`; 0 for anything else.
std::size_t number_in(std::string_view words);

}  // namespace gitmem::proposals
