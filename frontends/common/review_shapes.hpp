#pragma once

#include "frontends/common/history_shapes.hpp"
#include "frontends/common/team_shapes.hpp"
#include "frontends/common/thin/shape.hpp"
#include "pipeline/edit/quarantine.hpp"
#include "pipeline/proposals/review/audit.hpp"
#include "pipeline/report/suggestions.hpp"
#include "pipeline/report/why.hpp"

/// The JSON of what a person checks: drafts, the quarantine, and where facts came from.
namespace gitmem::inline common {

struct draft_view : fact {};
GITMEM_SHAPE(draft_view, ("fact_id", it.id), ("type", "fact"), text,
             ("reason", tag::reason_among(it.tags)), kind, ("scope", it.place.scope),
             ("topic", it.place.topic), ("source_session", it.from.session), created)

struct draft_note_view : note {};
GITMEM_SHAPE(draft_note_view, ("fact_id", it.id), ("type", "note"), ("text", it.title),
             ("reason", tag::reason_among(it.tags)), kind, ("scope", fact_scope::project),
             ("topic", it.kind), ("source_session", "manual"), created)

struct held_view : edit::held_item {
  std::string text;  ///< Its title, or all of it.
};
GITMEM_SHAPE(held_view, id, ("kind", it.kind()), reason, ("created", it.time), text)

inline std::string_view status_word(const fact& item) {
  if (item.place.shelf == fact_shelf::drafts)
    return "draft";
  if (item.place.shelf == fact_shelf::quarantine)
    return "quarantined";
  return item.superseded_by.empty() ? "active" : "superseded";
}

struct related_view : fact {};
GITMEM_SHAPE(related_view, ("fact_id", it.id), text, ("status", status_word(it)), created)

GITMEM_SHAPE(facts::quotation, ("quote", or_null(it.words)),
             ("role", or_null(it.words.empty() ? "" : name(it.role))),
             ("session_id", it.source.session), ("event", it.source.event),
             ("agent", it.source.tool), ("ts", it.source.time))

struct anchor_view {
  std::string path;
  std::string_view state;
};
GITMEM_SHAPE(anchor_view, path, state)

struct explanation_view : report::explanation {
  const std::vector<code_history::tied_commit>& commits;
};
GITMEM_SHAPE(explanation_view, (related_view{it.item}), ("kind", it.item.kind),
             ("encoding_strength", it.item.strength), ("verification", it.item.verified),
             ("source_type", it.item.source), ("source_tool", it.item.from.tool),
             ("extracted_by", it.item.from.extracted_by), trust, ("evidence", it.quotations),
             ("corroborated_by_tools", it.item.corroborating_tools),
             ("used_in_sessions", it.use.sessions),
             ("replaced", encoded_as<related_view>(it.earlier)),
             ("replaced_by", encoded_as<related_view>(it.later)),
             ("conflicts", encoded_as<related_view>(it.rivals)), commits,
             ("code",
              it.code ? encoded(anchor_view{it.item.anchor->path, name(*it.code)}) : json{}))

GITMEM_SHAPE(proposals::review::audit_report, ("total_facts", it.facts),
             ("total_sessions", it.sessions),
             ("sessions_with_derived_facts", it.sessions_with_facts), ("source_types", it.sources))

GITMEM_SHAPE(report::suggestion, fact_id, line, sessions, quotations)

struct suggestions_view {
  fs::path file;
  std::vector<report::suggestion> suggestions;
  bool added = false;
};
GITMEM_SHAPE(suggestions_view, file, suggestions, added)

struct derived_view : fact {};
GITMEM_SHAPE(derived_view, ("fact_id", it.id), text, ("topic", it.place.topic),
             ("source_session", it.from.session))

struct divergence_view {
  const std::pair<fact, fact>& sides;
};
GITMEM_SHAPE(divergence_view, ("existing", derived_view{it.sides.first}),
             ("rederived", derived_view{it.sides.second}))

struct rederivation_view : proposals::review::rederivation {
  std::optional<proposal> correction;
};
GITMEM_SHAPE(rederivation_view, ("matching", it.matching.size()),
             ("divergent", it.divergent.size()), ("missing_from_existing", it.not_stored.size()),
             ("missing_from_rederived", it.not_derived.size()),
             ("matching_facts", encoded_as<derived_view>(it.matching)),
             ("divergent_facts", encoded_as<divergence_view>(it.divergent)),
             ("missing_from_existing_facts", encoded_as<derived_view>(it.not_stored)),
             ("missing_from_rederived_facts", encoded_as<derived_view>(it.not_derived)),
             ("correction_pr", it.correction), sessions)

}  // namespace gitmem::inline common
