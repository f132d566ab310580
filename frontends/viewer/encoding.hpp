#pragma once

// The read model as JSON, for the page. frontends/viewer/web/model.d.ts declares the same shapes.

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include "config/json.hpp"
#include "frontends/viewer/backend.hpp"
#include "pipeline/recall/injection.hpp"
#include "pipeline/report/fact_detail.hpp"
#include "pipeline/report/fact_list.hpp"
#include "pipeline/report/governance.hpp"
#include "pipeline/report/graph.hpp"
#include "pipeline/report/health.hpp"
#include "pipeline/report/library.hpp"

namespace gitmem::viewer {

template <class T>
json::members shape_of(const T& value);

template <class T>
json encoded(const T& value) {
  if constexpr (requires { value.has_value(); })
    return value ? encoded(*value) : json{};
  else if constexpr (std::is_aggregate_v<T>)
    return json::object(shape_of(value));
  else if constexpr (std::convertible_to<T, json>)
    return value;
  else
    return json::array(value, [](const auto& each) { return encoded(each); });
}

// Names the fields of a struct that the page gets, which C++20 cannot find out by itself.
#define GITMEM_MEMBER(unused, value, field) {BOOST_PP_STRINGIZE(field), encoded(value.field)},
#define GITMEM_SHAPE(type, ...)                                                                  \
  template <>                                                                                    \
  inline json::members shape_of(const type& value) {                                             \
    return {BOOST_PP_SEQ_FOR_EACH(GITMEM_MEMBER, value, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))}; \
  }

GITMEM_SHAPE(report::action, what, id, seen, text, repo)
GITMEM_SHAPE(report::choice, key, label, act)
GITMEM_SHAPE(report::fact_card, id, text, kind, scope, topic, strength, agent, standing, task,
             created, changed, principle, stale, in_conflict, seen)
GITMEM_SHAPE(report::fact_list, facts, total, approximate)
GITMEM_SHAPE(report::turn, number, time, role, text, tool, target, call_id, exit_code, failed,
             sidechain)
GITMEM_SHAPE(report::session_card, id, agent, started, events, facts, title, matched)
GITMEM_SHAPE(report::session_list, sessions, total)
GITMEM_SHAPE(report::session_detail, card, turns, facts, edited_files)
GITMEM_SHAPE(report::saying, time, id, moment, agent, session, reason, source, tokens)
GITMEM_SHAPE(report::audit_line, said, fact)
GITMEM_SHAPE(report::day_figures, day, facts, learned, said, used)
GITMEM_SHAPE(report::helpful_fact, fact, said, used)
GITMEM_SHAPE(report::overview, week, days, learned, helped)
GITMEM_SHAPE(report::commit_card, hash, subject, author, time, files)
GITMEM_SHAPE(report::feature_card, title, status, why, commit)
GITMEM_SHAPE(report::lesson_card, fact, statement, rationale, weight)
GITMEM_SHAPE(report::lesson_list, decisions, anti_patterns)
GITMEM_SHAPE(report::passage, session, agent, time, event, quote, around)
GITMEM_SHAPE(report::code_excerpt, path, line, snippet, state)
GITMEM_SHAPE(report::fact_detail, fact, file, verified, last_verified, corroborated_by, triggers,
             guard, passages, code, commits, timeline, rivals, said, times_said, sessions_used,
             choices)
GITMEM_SHAPE(report::diff_line, mark, id, text, remark)
GITMEM_SHAPE(report::dream_diff, id, time, summary, sessions, lines, more_lines, choices)
GITMEM_SHAPE(report::dream_list, dreams, total)
GITMEM_SHAPE(report::inbox_item, kind, id, title, reason, time, facts, body, choices, diff)
GITMEM_SHAPE(report::inbox, items, total)
GITMEM_SHAPE(report::governance_event, time, event, proposal, action, reviewer, reason)
GITMEM_SHAPE(report::task_card, fact, choices)
GITMEM_SHAPE(report::note_card, id, kind, title, body, source, status, tags, updated, local)
GITMEM_SHAPE(report::note_list, notes, total)
GITMEM_SHAPE(report::grave, id, text, reason, author, created, expires, choices)
GITMEM_SHAPE(report::topic_line, topic, facts, fragile, average_strength, gap_signals, newest,
             hotspot, gap)
GITMEM_SHAPE(report::conventions_text, file, markdown)
GITMEM_SHAPE(report::graph_node, kind, id, label)
GITMEM_SHAPE(report::graph_edge, from, to, relation)
GITMEM_SHAPE(report::graph, nodes, edges, is_cut)
GITMEM_SHAPE(recall::verdict, id, text, reason, score, omission)
GITMEM_SHAPE(recall::injection, block, said, near_misses)
GITMEM_SHAPE(report::metric, kind, part, whole, meaning, advice)
GITMEM_SHAPE(report::health_report, metrics)
GITMEM_SHAPE(project_line, slug, facts)
GITMEM_SHAPE(pipeline_lane, project, step, waiting, last_result, failed)
GITMEM_SHAPE(pipeline_state, has_daemon, steps, lanes)
GITMEM_SHAPE(outcome, message, undo)

#undef GITMEM_SHAPE
#undef GITMEM_MEMBER

inline result<report::action> decode_action(const json& value) {
  const auto what = from_name<report::deed>(value["what"].text());
  if (!what)
    return fail(errc::invalid, "'{}' is no action", shorten(value["what"].text(), 40));
  return report::action{*what, value["id"].text(), value["seen"].text(), value["text"].text(),
                        from_name<repo_kind>(value["repo"].text()).value_or(repo_kind::project)};
}

}  // namespace gitmem::viewer
