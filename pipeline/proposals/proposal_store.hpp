#pragma once

#include "pipeline/proposals/outbox.hpp"
#include "pipeline/proposals/records.hpp"
#include "storage/git/branches.hpp"
#include "storage/github/pulls.hpp"

/// Reads a repo's open proposals, and gathers the writes that change them.
namespace gitmem::proposals {

/// All that is known of one open proposal.
struct open_proposal {
  std::string branch;
  storage::branch_tip tip;  ///< Empty while there is no branch.
  /// What its branch and its outbox file would change on `main` as that is now.
  delta changes;
  std::optional<queued_proposal> queued;
  std::optional<storage::github::pull_request> pull;

  std::size_t number() const { return pull ? pull->number : queued ? queued->number : 0; }
};

/// One repo's proposals, wherever they are: in the outbox, on branches, and in pull requests.
class proposal_store {
 public:
  /// As this machine last saw them. The workspace must outlive the store.
  static result<proposal_store> open(const workspace& where, repo_kind kind);
  /// Of those repos that exist, the project's first.
  static result<std::vector<proposal_store>> open_all(const workspace& where,
                                                      std::optional<repo_kind> only = std::nullopt);

  /// Those with something left to review, on branches that start with `prefix`.
  result<std::vector<open_proposal>> open_proposals(std::string_view prefix = {}) const;
  result<open_proposal> proposal_on(const std::string& branch,
                                    std::optional<queued_proposal> queued) const;
  /// The branch to which a proposal of a rolling kind is to be added; empty if none is open.
  std::string open_branch(std::string_view prefix) const;
  /// What the commit changes since it left `main`.
  result<delta> delta_at(const std::string& head) const;
  /// Again, after a fetch.
  result<void> read_tips();

  /// For a repo without a remote. Later moves of one branch are joined with the first.
  void move_own_branch(const branch_move& wanted);
  void rule(const ruling& made);
  /// Keeps the proposal's outbox file, with what is now known of where it went.
  void keep_queued(const open_proposal& pending, const std::string& problem = {});
  /// The moves and operations gathered so far. The branches move first, in a changeset of their
  /// own, so that nothing leaves the outbox before a branch holds it.
  void add_writes_to(std::vector<changeset>& changes, const std::string& message);

  snapshot at(const std::string& commit) const;
  const workspace& where() const { return *where_; }
  revision stamp() const { return {where_->now, where_->machine}; }

  repo_ref repo;
  storage::branches git;
  std::optional<storage::github::hub> hub;
  std::string main;  ///< Empty while the remote has none.
  std::map<std::string, storage::branch_tip> tips;
  std::vector<storage::github::pull_request> pulls;  ///< The open ones, after a refresh.
  std::vector<queued_proposal> outbox;
  rulings settled;
  std::vector<operation> operations;

 private:
  proposal_store(const workspace& where, repo_ref place, storage::branches opened)
      : repo{std::move(place)}, git{std::move(opened)}, where_{&where} {}

  result<void> reopen_unshared_branches();

  const workspace* where_;
  std::vector<branch_move> moves_;
  strings purged_;  ///< Sessions, whose facts no approval may bring back.
};

}  // namespace gitmem::proposals
