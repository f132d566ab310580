#pragma once

#include <string>

#include "messages/model/repo.hpp"

/// What the viewer and the terminal interface show, as plain values. Nothing here holds a fact of
/// the secret scope.
namespace gitmem::report {

enum class action_kind {
  remember,
  edit,
  confirm,
  verify,
  promote,
  make_principle,
  demote,
  forget,
  restore,
  keep,  ///< Of two facts in conflict.
  keep_both,
  accept_draft,
  reword_draft,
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
  return names("remember", "edit", "confirm", "verify", "promote", "make-principle", "demote",
               "forget", "restore", "keep", "keep-both", "accept-draft", "reword-draft",
               "drop-draft", "release", "drop-held", "mute-finding", "accept-gap", "drop-gap",
               "approve", "reject", "open-task", "block-task", "resolve-task", "abandon-task",
               "dream", "undo-dream");
}

/// Whether the person types the action's words first.
constexpr bool takes_words(action_kind what) {
  return what == action_kind::remember || what == action_kind::edit ||
         what == action_kind::reword_draft;
}

struct action {
  action_kind what = action_kind::confirm;
  std::string id;
  std::string seen;  ///< What the person saw: a fact's digest, or a proposal's commit.
  std::string text;  ///< The words to edit or to save.
  repo_kind repo = repo_kind::project;  ///< Of a proposal, or of a new fact.
  std::string title;                    ///< Names in messages what is no stored fact.
  std::string rival;        ///< The other side of a conflict. Its digest follows in `seen`.
  bool is_private = false;  ///< Of a new fact.
};

/// An action on offer. Both front ends show these as they come, so their keys agree.
struct choice {
  std::string key;
  std::string label;
  action act;
};

}  // namespace gitmem::report
