#pragma once

#include <string>

#include "messages/model/repo.hpp"

/// What the viewer and the terminal interface show, as plain values. Nothing here holds a fact of
/// the secret scope.
namespace gitmem::report {

enum class action_kind {
  edit,
  confirm,
  verify,
  promote,
  make_principle,
  demote,
  forget,
  restore,
  keep,  ///< Of two facts in conflict.
  accept_draft,
  drop_draft,
  release,
  drop_held,
  mute_finding,
  accept_gap,
  drop_gap,
  approve,
  reject,
  open_task,
  block_task,
  resolve_task,
  abandon_task,
  dream,
  undo_dream,
};
constexpr auto names_of(action_kind) {
  return names("edit", "confirm", "verify", "promote", "make-principle", "demote", "forget",
               "restore", "keep", "accept-draft", "drop-draft", "release", "drop-held",
               "mute-finding", "accept-gap", "drop-gap", "approve", "reject", "open-task",
               "block-task", "resolve-task", "abandon-task", "dream", "undo-dream");
}

struct action {
  action_kind what = action_kind::confirm;
  std::string id;
  std::string seen;  ///< What the person saw: a fact's digest, or a proposal's commit.
  std::string text;  ///< The words to edit or to save.
  repo_kind repo = repo_kind::project;  ///< Of a proposal.
};

/// An action on offer. Both front ends show these as they come, so their keys agree.
struct choice {
  std::string key;
  std::string label;
  action act;
};

}  // namespace gitmem::report
