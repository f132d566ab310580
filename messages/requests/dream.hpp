#pragma once

#include <string>
#include <vector>

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

/// The request to dream, and what a dream reports.
namespace gitmem::inline requests {

enum class change_kind { added, replaced, strengthened, updated, drafted, quarantined, dropped };
constexpr auto names_of(change_kind) {
  return names("added", "replaced", "strengthened", "updated", "drafted", "quarantined", "dropped");
}

/// One line of what a job did to the facts.
struct fact_change {
  change_kind kind = change_kind::added;
  std::string id;
  std::string text;
  std::string detail;  ///< The text that it replaces, or why it was dropped or held.
  bool local = false;  ///< The text must stay out of git.
};

enum class lint_kind {
  convention,
  schema_lock_in,
  contradiction,
  orphan_id,
  orphaned_scope,
  stale_reference,
  reverify,
  tag_drift,
  procedure_trigger,
  skill_directive,
  skill_portability,
  entrenchment,
  onboarding_drift,
};
constexpr auto names_of(lint_kind) {
  return names("convention", "schema-lock-in", "contradiction", "orphan-id", "orphaned-scope",
               "stale-reference", "reverify", "tag-drift", "procedure-trigger", "skill-directive",
               "skill-portability", "entrenchment", "onboarding-drift");
}

struct lint_finding {
  lint_kind kind = lint_kind::convention;
  std::string message;
  bool local = false;  ///< It is about a fact that must stay out of git.
};

struct dream_report {
  std::string project;
  std::string dream_id;  ///< Empty if the dream changed no fact.
  std::string commit;
  std::string skipped;  ///< Why the dream did not run, if it did not.
  std::size_t sessions = 0;
  std::vector<fact_change> changes;
  bool linted = false;
  std::string lint_reason;
  std::vector<lint_finding> findings;
};

/// Learns from the project's new and grown sessions.
struct dream_request {
  using report = dream_report;

  bool force = false;  ///< Passes the gates of time and session count.
  bool force_lint = false;
  bool dry_run = false;
};

}  // namespace gitmem::inline requests
