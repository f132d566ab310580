#pragma once

#include "frontends/common/dream_output.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "frontends/common/thin/shape.hpp"
#include "messages/requests/models.hpp"
#include "pipeline/dream/finish/manifest.hpp"
#include "pipeline/dream/gather/gaps.hpp"

/// The JSON of dreams, and of the gaps and topics that they look after.
namespace gitmem::inline common {

GITMEM_SHAPE(lint_finding, kind, message)

struct lint_view {
  bool ran = false;
  std::string reason;
};
GITMEM_SHAPE(lint_view, ran, reason)

/// All that MCP's `dream` answers.
struct dream_summary_view : dream_report {};
GITMEM_SHAPE(dream_summary_view, ("status", it.skipped.empty() ? "ok" : "skipped"),
             ("added",
              count_changes(it, change_kind::added) + count_changes(it, change_kind::replaced)),
             ("pruned", count_changes(it, change_kind::dropped)), ("message", summary_of(it)))

struct dream_view : dream_report {
  bool dry_run = false;
};
GITMEM_SHAPE(dream_view, (dream_summary_view{it}), findings,
             ("lint", lint_view{it.linted, it.lint_reason}), project,
             ("dream_id", or_null(it.dream_id)), ("commit", or_null(it.commit)), sessions, dry_run,
             changes)

struct model_view : model_report {
  std::string message;

  std::string_view status() const {
    if (!problem.empty())
      return "partial";
    return skipped.empty() ? "ok" : "skipped";
  }
};
GITMEM_SHAPE(model_view, ("status", it.status()), message, ("problem", or_null(it.problem)), models,
             questions, tokens, proposed, ungrounded, rulings,
             ("dream_id", or_null(it.dreamed.dream_id)))

struct dream_with_model_view {
  dream_view built_in;
  model_view model;
};
GITMEM_SHAPE(dream_with_model_view, (it.built_in), model)

GITMEM_SHAPE(report_on<undo_request>, ("status", it.dream_id.empty() ? "skipped" : "ok"),
             ("message", summary_of(it)), ("dream_id", or_null(it.dream_id)),
             ("dry_run", it.asked.dry_run), changes, kept)

struct past_dream_view : listed {};
GITMEM_SHAPE(past_dream_view, ("dream_id", it.id), ("ts", it.label), ("message", it.text))

/// As it is stored.
GITMEM_SHAPE(gap_signal, (dream::gather::encode_gap(it)))

struct recorded_gap_view {
  gap_signal record;
};
GITMEM_SHAPE(recorded_gap_view, ("status", "ok"), record)

struct topic_view : dream::finish::topic_summary {
  std::string topic;
};
GITMEM_SHAPE(topic_view, (json::object(dream::finish::manifest_entry(it))), topic,
             ("uncertainty_hotspot", it.is_hotspot()), ("knowledge_gap", it.is_gap()),
             ("uncertainty", dream::finish::hotspot_entry(it.topic, it), only_if{it.is_hotspot()}),
             ("gap", dream::finish::gap_entry(it.topic, it), only_if{it.is_gap()}))

}  // namespace gitmem::inline common
