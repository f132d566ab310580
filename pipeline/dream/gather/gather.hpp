#pragma once

#include <set>
#include <vector>

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"
#include "messages/requests/dream.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/facts/edits.hpp"

/// A dream's first step, which collects what is new.
namespace gitmem::dream::gather {

struct model_proposal {
  fact item;
  strings replaces;  ///< The facts that it rewords or outdates.
};

/// A model's word on a stored fact.
struct model_ruling {
  std::string id;
  bool stands = false;
  std::string rival;  ///< The fact that gives way to it, in a conflict or as a repeat.
  std::string judge;  ///< The provider and its model.
};

/// All that one dream has to look at.
struct gathered {
  workspace where;
  dream_request request;
  std::string skipped;  ///< Why the dream need not run, if it need not.
  facts::conventions rules;

  /// Stored sessions that are new or have grown, oldest first.
  std::vector<session_file> sessions;
  /// Those of them that are read again for want of candidates, as after an upgrade.
  std::set<std::string> read_before;
  /// Of long ones that have only grown, the size up to which they were dreamed.
  std::map<std::string, std::uint64_t> dreamed_bytes;
  /// More sessions wait than one dream takes.
  bool leaves_sessions = false;
  /// Redacted sessions from elsewhere: handovers and the workspace's transcripts.
  std::vector<session> loose_sessions;
  /// Redacted facts that others propose: models, gap signals, IMX triggers and the workspace.
  std::vector<fact> proposals;
  std::vector<model_proposal> model_proposals;
  std::vector<model_ruling> rulings;

  /// What earlier dreams decided, and nobody has reviewed yet.
  std::vector<facts::fact_edit> under_review;

  /// Lint and prune look at every fact only when this is due.
  bool full_pass = false;
  bool lint_due = false;  ///< A full pass, unless lint is turned off.
  std::string full_pass_reason;
  /// The facts whose lines a person has deleted from a file since the last commit.
  strings deleted_by_hand;
  /// The facts tagged as work in progress that a session has started with by now.
  strings led_a_session;
  /// What `bookkeeping` does that is worth telling, such as invalidating an artifact.
  std::vector<fact_change> other_changes;
  /// Whether the work tree differs from the last commit.
  bool uncommitted = false;
  /// The sessions and files that all this was read from.
  std::vector<input> inputs;
  /// Marks all this as dreamed, in the dream's own changeset.
  std::vector<operation> bookkeeping;
};

result<gathered> gather(const dream_request& request, const workspace& where,
                        const selection& wanted = {});

}  // namespace gitmem::dream::gather
