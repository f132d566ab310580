#pragma once

#include "frontends/common/thin/shape.hpp"
#include "pipeline/report/audit_list.hpp"
#include "pipeline/report/fact_detail.hpp"
#include "pipeline/report/fact_list.hpp"
#include "pipeline/report/governance.hpp"
#include "pipeline/report/graph.hpp"
#include "pipeline/report/library.hpp"
#include "pipeline/report/rehearsal.hpp"

/// The JSON of the viewer's read models, whose types frontends/viewer/web/model.d.ts repeats.
namespace gitmem::inline common {

GITMEM_SHAPE(report::action, what, id, seen, text, repo, title, rival)
GITMEM_SHAPE(report::choice, key, label, act)
GITMEM_SHAPE(report::fact_card, id, text, kind, scope, topic, strength, agent, standing, task,
             created, worded, changed, principle, stale, in_conflict, seen)
GITMEM_SHAPE(report::fact_list, facts, total, approximate)
GITMEM_SHAPE(report::turn, number, time, role, text, tool, target, call_id, exit_code, failed,
             sidechain, is_cut)
GITMEM_SHAPE(report::episode_card, title, event, started, outcome, is_finished, edited, commits)
GITMEM_SHAPE(report::session_card, id, agent, started, events, facts, title, episodes, excerpt,
             matches, matched)
GITMEM_SHAPE(report::session_list, sessions, total)
GITMEM_SHAPE(report::session_detail, card, turns, facts)
GITMEM_SHAPE(report::saying, time, id, moment, agent, session, reason, source, tokens, text)
GITMEM_SHAPE(report::audit_line, said, fact)
GITMEM_SHAPE(report::audited_session, session, stored_id, title, lines)
GITMEM_SHAPE(report::audit_list, sessions, total, agents, moments)
GITMEM_SHAPE(report::opening_line, id, text, reason, fact, choices)
GITMEM_SHAPE(report::opening_block, lines, tokens)
GITMEM_SHAPE(report::day_figures, day, facts, learned, said, used)
GITMEM_SHAPE(report::helpful_fact, fact, said, used)
GITMEM_SHAPE(report::overview, week, days, learned, helped)
GITMEM_SHAPE(report::commit_card, hash, subject, author, time, files)
GITMEM_SHAPE(report::feature_card, title, status, why, commit)
GITMEM_SHAPE(report::lesson_card, fact, statement, rationale, weight)
GITMEM_SHAPE(report::pick_card, question, answer, session, event, time)
GITMEM_SHAPE(report::lesson_list, picks, decisions, anti_patterns)
GITMEM_SHAPE(report::passage, session, agent, time, event, quote, around)
GITMEM_SHAPE(facts::present_code, line, text, is_successor)
GITMEM_SHAPE(report::code_excerpt, path, line, snippet, state, now)
GITMEM_SHAPE(report::fact_detail, fact, file, verified, last_verified, corroborated_by, triggers,
             guard, passages, code, commits, timeline, rivals, said, times_said, sessions_used,
             choices)
GITMEM_SHAPE(report::diff_line, mark, id, text, remark)
GITMEM_SHAPE(report::dream_diff, id, time, summary, sessions, lines, more_lines, choices)
GITMEM_SHAPE(report::dream_list, dreams, total)
GITMEM_SHAPE(report::inbox_item, kind, id, title, reason, time, facts, ("markdown", it.body),
             choices, diff)
GITMEM_SHAPE(report::inbox, items, total)
GITMEM_SHAPE(report::governance_event, time, event, proposal, action, reviewer, reason)
GITMEM_SHAPE(report::task_card, fact, choices)
GITMEM_SHAPE(report::note_card, id, kind, title, source, status, tags, updated, local)
struct note_page : report::note_card {};
GITMEM_SHAPE(note_page, ("note", static_cast<const report::note_card&>(it)), ("markdown", it.body))
GITMEM_SHAPE(report::note_list, notes, total)
GITMEM_SHAPE(report::grave, id, text, reason, author, created, expires, choices)
GITMEM_SHAPE(report::topic_line, topic, facts, fragile, average_strength, gap_signals, newest,
             hotspot, gap)
GITMEM_SHAPE(report::conventions_text, file, markdown)
GITMEM_SHAPE(report::graph_node, kind, id, label)
GITMEM_SHAPE(report::graph_edge, from, to, relation)
GITMEM_SHAPE(report::graph, nodes, edges, is_cut)

}  // namespace gitmem::inline common
