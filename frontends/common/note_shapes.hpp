#pragma once

#include "frontends/common/thin/shape.hpp"
#include "messages/requests/continuity.hpp"
#include "messages/requests/notes.hpp"
#include "messages/requests/review.hpp"
#include "pipeline/notes/diary.hpp"
#include "pipeline/recall/artifacts.hpp"
#include "storage/codec/notes.hpp"

/// The JSON of notes, artifacts, handovers, the diary and blobs.
namespace gitmem::inline common {

/// Without its body.
GITMEM_SHAPE(note, id, kind, key, title, shelf, ("status", or_null(it.status)),
             ("source", or_null(it.source)), tags, aliases, links, created, updated)

struct whole_note_view : note {
  fs::path path;

  std::map<std::string, json> other_fields() const {
    std::map<std::string, json> others;
    for (const auto& [field, value] : foreign)
      others[field] = json::parse_or_null(value);
    return others;
  }
};
GITMEM_SHAPE(whole_note_view, (encoded<note>(it)), ("fields", it.other_fields()), path,
             ("text", it.body))

/// As MCP's `read_memory` gives it, under the key that facts have.
struct recalled_note_view : note {
  std::size_t most_characters = 0;
};
GITMEM_SHAPE(recalled_note_view, ("fact_id", it.id), kind, key, title,
             ("status", or_null(it.status)), tags, updated,
             ("text", shorten(it.body, it.most_characters)))

/// Where a fact or a note is written.
struct location_view {
  std::string id;
  bool is_fact = false;
  fs::path path;
  std::size_t line = 1;
  std::string text;
};
GITMEM_SHAPE(location_view, id, ("type", it.is_fact ? "fact" : "note"), path, line, text)

GITMEM_SHAPE(note_report, ("status", it.verdict), reason, explanation, ("id", or_null(it.item.id)))

struct note_decision_view : note_report {
  bool dry_run = false;
};
GITMEM_SHAPE(note_decision_view, (encoded<note_report>(it)), score, ("key", or_null(it.item.key)),
             ("state", or_null(it.item.status)), ("path", or_null(it.file.native())),
             ("verified", !it.file.empty()), ("generated_files", it.generated_files.size()),
             dry_run,
             ("verdict", storage::field_of(it.item, "verdict"),
              only_if{it.item.kind == note_kind::oss_candidate}),
             ("text", it.item.body, only_if{it.dry_run}))

GITMEM_SHAPE(cleaned_note, id, title, generated_files,
             ("removed_because", or_null(it.removed_because)))

struct cleanup_view : cleanup_request::report {
  bool dry_run = false;
  std::size_t generated_files = 0;
  std::size_t near_repeats = 0;
};
GITMEM_SHAPE(cleanup_view, dry_run, notes_read, generated_files, near_repeats,
             ("notes", it.cleaned))

/// A record that was left in the project, because the home could not be written.
struct pending_view {
  fs::path path;
  std::string message;
};
GITMEM_SHAPE(pending_view, ("status", "pending"), path, message)

/// The same, as an MCP tool tells it.
struct saved_pending_view {
  std::string detail;
};
GITMEM_SHAPE(saved_pending_view, ("ok", true), ("change", "pending"), detail)

struct pending_outcome {
  fs::path file;
  result<note_report> report;
};
GITMEM_SHAPE(pending_outcome, ("path", it.file), (it.report),
             ("status", "error", only_if{!it.report}),
             ("error", it.report ? "" : it.report.error().message, only_if{!it.report}))

struct pending_import_view {
  const std::vector<pending_outcome>& items;
  std::size_t imported = 0;
  std::size_t skipped = 0;
  std::size_t errors = 0;
  bool dry_run = false;
};
GITMEM_SHAPE(pending_import_view, ("found", it.items.size()), imported, skipped,
             ("archived", it.dry_run ? 0 : it.imported + it.skipped), errors, dry_run, items)

inline std::string_view status_word(const recall::artifact& drawn) {
  return drawn.invalidated ? "invalidated" : "active";
}
GITMEM_SHAPE(recall::artifact, ("artifact_id", it.id), conclusion, evidence, confidence,
             invalidates_when, ("created_at", it.created), ("status", status_word(it)),
             ("invalidation_reason", or_null(it.invalidation_reason)), body, path)

GITMEM_SHAPE(handover_request::report, latest, archive)
GITMEM_SHAPE(notes::diary_entry, date, text)
GITMEM_SHAPE(kept_report, key, ("path", it.file))
GITMEM_SHAPE(report_on<purge_blobs_request>, ("dry_run", it.asked.dry_run), ("purged", it.keys),
             ("count", it.keys.size()))

}  // namespace gitmem::inline common
