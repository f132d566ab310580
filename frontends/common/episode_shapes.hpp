#pragma once

#include "frontends/common/simple_shapes.hpp"
#include "frontends/common/thin/shape.hpp"
#include "pipeline/report/episodes.hpp"

/// The JSON of episodes.
namespace gitmem::inline common {

GITMEM_SHAPE(episode_decision, question, answer, ("reason", or_null(it.reason)), rejected)
GITMEM_SHAPE(episode_error, ("turn", it.event), command, ("output", it.line),
             ("worked", or_null(it.worked)), edited)
GITMEM_SHAPE(episode_commit, hash, subject)
GITMEM_SHAPE(episode, ("episode_id", it.id), ("session_id", it.session), title, started, ended,
             agent, ("branch", or_null(it.branch)), worktree, ("first_turn", it.first_event),
             ("last_turn", it.end_event - 1), ("planned", it.is_planned),
             ("finished", it.is_finished()), ("outcome", or_null(it.outcome)),
             ("cause", or_null(it.cause)), next_steps, postponed, decisions, read, edited, errors,
             commits)
GITMEM_SHAPE(report::listed_episode, (it.item), state)

struct opened_episode_view : report::listed_episode {
  std::string turns;
};
GITMEM_SHAPE(opened_episode_view, (it.item), state, ("request", it.item.request),
             ("turns", it.turns, only_if{!it.turns.empty()}))

/// In the form of an open task.
struct unfinished_view : report::listed_episode {};
GITMEM_SHAPE(unfinished_view, ("fact_id", json{}), ("task_status", "open"),
             ("text", recall::story_of_episode(it.item, it.state)), ("episode_id", it.item.id))

struct found_memory_view {
  results_view facts;
  strings episodes;
};
GITMEM_SHAPE(found_memory_view, (it.facts),
             ("episodes", it.episodes, only_if{!it.episodes.empty()}))

inline constexpr std::string_view episode_category = "episode";

/// In the form of a decision that is a fact.
struct episode_decision_view {
  const episode_decision& made;
  const episode& item;
};
GITMEM_SHAPE(episode_decision_view, ("fact_id", json{}), ("episode_id", it.item.id),
             ("text", it.made.answer), ("context", it.made.question),
             ("category", episode_category), ("importance", "medium"), ("date", it.item.started),
             ("commits", strings{}), ("reason", or_null(it.made.reason)),
             ("rejected", it.made.rejected))

}  // namespace gitmem::inline common
