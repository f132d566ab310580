#pragma once

#include "config/workspace.hpp"
#include "frontends/common/thin/shape.hpp"
#include "messages/requests/lifecycle.hpp"
#include "messages/requests/review.hpp"
#include "storage/codec/fact_metadata.hpp"
#include "storage/codec/fact_paths.hpp"

/// The JSON of facts, and of changes to them.
namespace gitmem::inline common {

GITMEM_SHAPE(evidence, ("session_id", it.session), event, ("ts", it.time), tool)
GITMEM_SHAPE(provenance, extracted_by,
             ("sessions", it.sessions.empty() ? strings{it.session} : it.sessions),
             ("approved_by", it.approved_by, only_if{!it.approved_by.empty()}),
             ("approval_tier", it.approval_tier, only_if{!it.approval_tier.empty()}),
             ("pr", it.pull_request, only_if{!it.pull_request.empty()}))

/// A whole fact: UMX's keys, and then gitmem's own.
struct fact_view : fact {
  const workspace& where;
  json stored = storage::encode_metadata(*this);
  fs::path root = where.repo(place.repo).root;
};
GITMEM_SHAPE(fact_view, ("fact_id", it.id), text, ("scope", it.place.scope),
             ("topic", it.place.topic), ("encoding_strength", it.strength),
             ("memory_type",
              it.place.shelf == fact_shelf::episodic ? "explicit_episodic" : "explicit_semantic"),
             ("verification", it.verified), ("source_type", it.source), confidence, tags,
             ("source_tool", it.from.tool), ("source_session", it.from.session),
             ("corroborated_by_tools", it.corroborating_tools),
             ("corroborated_by_facts", it.corroborating_facts), conflicts_with,
             ("supersedes", or_null(it.supersedes)), ("superseded_by", or_null(it.superseded_by)),
             ("consolidation_status", it.status), ("task_status", it.task),
             ("created", it.stored["cr"]), ("expires_at", it.stored["ex"]),
             ("applies_to", it.stored["at"]), ("code_anchor", it.stored["ca"]),
             ("provenance", it.from), ("repo", it.root.filename()),
             ("file_path", it.root / storage::path_of(it.place)), kind, last_verified,
             ("guard", or_null(it.guard)), ("evidence", it.support))

struct task_view : fact {};
GITMEM_SHAPE(task_view, ("fact_id", it.id), ("task_status", it.task), text)

struct rival_view : fact {};
GITMEM_SHAPE(rival_view, ("fact_id", it.id), text, ("encoding_strength", it.strength), created)

struct conflict_view {
  const std::pair<fact, fact>& sides;
};
GITMEM_SHAPE(conflict_view,
             ("facts", encoded_as<rival_view>(std::array{it.sides.first, it.sides.second})))

GITMEM_SHAPE(fact_change, ("fact_id", it.id), text, ("change", it.kind),
             ("detail", or_null(it.detail)))

/// As an MCP tool tells it.
struct saved_view : fact_change {};
GITMEM_SHAPE(saved_view, ("ok", true), ("fact_id", it.id), text, ("change", it.kind),
             ("detail", it.detail, only_if{!it.detail.empty()}))

GITMEM_SHAPE(report_on<forget_request>, ("topic", it.asked.topic),
             ("fact_ids", json::array(it.changes, std::mem_fn(&fact_change::id))))

GITMEM_SHAPE(settlement, winner_id, loser_id, reason)
GITMEM_SHAPE(report_on<dedupe_request>, ("ok", true), ("dry_run", it.asked.dry_run),
             ("count", it.settled.size()), ("joined", it.settled))

}  // namespace gitmem::inline common
