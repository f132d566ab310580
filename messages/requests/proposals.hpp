#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages/base/time.hpp"
#include "messages/model/repo.hpp"
#include "messages/requests/dream.hpp"

/// Requests about review in a team, and about hosting on GitHub.
namespace gitmem::inline requests {

/// One line of a proposal, as its reviewer needs it.
struct proposed_change {
  change_kind kind = change_kind::added;
  std::string id;
  std::string text;
  std::string detail;     ///< The text that it replaces, or what else happens to it.
  std::string quotation;  ///< Empty if this machine does not have the session.
  std::string source;     ///< Who said that, and when.
};

enum class proposal_state { unsent, extraction, reviewed, approved, merged, rejected };
constexpr auto names_of(proposal_state) {
  return names("unsent", "extraction", "reviewed", "approved", "merged", "rejected");
}

/// Changes to shared memory that wait on a branch, and on GitHub in a pull request.
struct proposal {
  repo_kind repo = repo_kind::project;
  std::string branch;  ///< Names the proposal in a request.
  std::string title;
  proposal_state state = proposal_state::unsent;
  std::string head;        ///< The branch's commit; empty before it is made.
  std::size_t number = 0;  ///< Of the pull request; 0 without one.
  std::string url;
  strings labels;
  strings files;
  std::vector<proposed_change> changes;
  std::string problem;  ///< Why it could not be sent.
};

struct proposals_report {
  std::vector<proposal> proposals;
  strings problems;  ///< A remote that could not be reached, so that the list may be old.
};

/// The open proposals of the project and the user.
struct proposals_request {
  using report = proposals_report;

  bool fetch = true;
  std::string only;  ///< A pull request's number, or any unique part of a branch.
  std::optional<repo_kind> repo;

  static bool starts_project() { return false; }
};

/// Makes branches of the waiting proposals, pushes them, and opens or updates their pull requests.
struct publish_request {
  using report = proposals_report;

  bool with_dream = false;  ///< Also the dream's, however recently that was sent.
  bool tidies = false;  ///< Deletes the branches of settled proposals, also with nothing to send.

  static bool starts_project() { return false; }
};

/// A person's word on a proposal. The report holds it as it was settled.
struct settle_request {
  using report = proposals_report;

  std::string proposal;  ///< A pull request's number, or any unique part of a branch.
  bool approves = true;
  std::string reason;
  std::string head;  ///< The commit that the person saw. Any other is refused.
  strings facts;     ///< Rejects only these, and leaves the rest open.
  std::optional<repo_kind> repo;

  static constexpr bool minds_review = true;
  static bool starts_project() { return false; }
};

enum class review_action { approve, reject, escalate };
constexpr auto names_of(review_action) {
  return names("approve", "reject", "escalate");
}

struct review_verdict {
  review_action action = review_action::escalate;
  std::string reason;
  strings violations;
  std::string reviewer = "rules";  ///< Or a provider and its model.
};

struct l2_report {
  proposal reviewed;
  review_verdict verdict;
  std::string audit_note;
};

/// Has the rules, or a model, review a pull request. It merges once a person has approved.
struct l2_request {
  using report = l2_report;

  std::string proposal;
  std::string head;
  std::string provider;
  std::string model;
  std::string force_reason;  ///< Merges an approval without waiting for a person.
  std::optional<repo_kind> repo;

  static constexpr bool minds_review = true;
  static bool starts_project() { return false; }
};

struct proposed_report {
  std::string branch;  ///< Empty if there was nothing to propose.
  std::vector<fact_change> changes;
};

/// Proposes to undo what a merged pull request did.
struct rollback_request {
  using report = proposed_report;

  std::string proposal;  ///< A pull request's number, or any unique part of a branch.
  repo_kind repo = repo_kind::project;

  static bool starts_project() { return false; }
};

/// Proposes to forget a fact or a topic, in any mode.
struct governed_forget_request {
  using report = proposed_report;

  std::string id;
  std::string topic;

  static bool starts_project() { return false; }
};

/// Proposes what the sessions teach when they are read again, where memory differs.
struct correction_request {
  using report = proposed_report;

  strings sessions;
};

enum class hypothesis_step { start, show, keep, drop };
constexpr auto names_of(hypothesis_step) {
  return names("start", "show", "keep", "drop");
}

struct hypothesis_report {
  std::string branch;
  std::vector<fact_change> changes;  ///< Against `main`.
  bool is_proposed = false;          ///< It was kept in a governed mode.
};

/// Tries the project's memory on a branch, and keeps or drops what came of it.
struct hypothesis_request {
  using report = hypothesis_report;

  hypothesis_step step = hypothesis_step::show;
  std::string name;

  static constexpr bool minds_review = true;
  bool starts_project() const { return step == hypothesis_step::start; }
};

struct hosting_report {
  std::string name;  ///< `owner/name`.
  std::string url;
  strings done;  ///< What was made, or could not be, a sentence each.
};

/// Creates a memory's private repository on GitHub, unless it exists.
struct host_request {
  using report = hosting_report;

  repo_kind repo = repo_kind::project;
  std::string name;  ///< By default the project's slug, or `umx-user`.

  bool starts_project() const { return repo == repo_kind::project; }
};

/// Gives a repository on GitHub the labels, protection and workflows that it lacks.
struct equip_request {
  using report = hosting_report;

  repo_kind repo = repo_kind::project;

  static bool starts_project() { return false; }
};

struct mode_report {
  std::string mode;
};

/// Sets `dream.mode`: for the project alone, or with the user repo for all.
struct set_mode_request {
  using report = mode_report;

  repo_kind repo = repo_kind::project;
  std::string mode;

  static bool starts_project() { return false; }
};

/// Equips a repository on GitHub, syncs with it, and puts it under review. It follows the first
/// sync, so that the workflows of a repository that has them are not replaced.
struct finish_hosting_request {
  using report = mode_report;

  repo_kind repo = repo_kind::project;
  std::string mode;  ///< By default the present one, or `hybrid` in place of `local`.

  static bool starts_project() { return false; }
};

/// Puts the user repo on GitHub, if the settings name an owner and ask for review. Trouble is told,
/// and fails nothing.
struct host_user_request {
  using report = hosting_report;

  static bool starts_project() { return false; }
};

}  // namespace gitmem::inline requests
