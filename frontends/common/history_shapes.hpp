#pragma once

#include "frontends/common/fact_shapes.hpp"
#include "frontends/common/thin/shape.hpp"
#include "messages/requests/code_history.hpp"
#include "pipeline/code_history/codebase.hpp"
#include "pipeline/facts/lessons.hpp"
#include "pipeline/report/commit_detail.hpp"
#include "pipeline/report/history_query.hpp"

/// The JSON of the project's commits and files, and of the lessons drawn from them.
namespace gitmem::inline common {

/// A file stands for its path.
template <>
inline json shape_of(const changed_file& it) {
  return it.path;
}

GITMEM_SHAPE(project_commit, hash, ("short_hash", it.short_hash()), author, ("date", it.authored),
             subject, ("message", trim(format("{}\n\n{}", it.subject, it.body))), category,
             ("observation", it.kind), entities, files, ("skipped", or_null(it.skipped)),
             ("branch", or_null(it.branch)), ("repo", or_null(it.repo)))

GITMEM_SHAPE(code_history::feature, ("name", it.commit.feature),
             ("description", it.commit.body.empty() ? it.commit.subject : it.commit.body), status,
             ("why", or_null(it.why)), ("commit", it.commit.hash), ("date", it.commit.authored),
             ("files", it.commit.files), ("repo", or_null(it.commit.repo)))

GITMEM_SHAPE(code_history::authorship, ("session_id", it.session), agent,
             ("request", or_null(it.request)), event, ("ts", it.time), committed,
             ("episode_id", it.work ? json{it.work->id} : json{}),
             ("episode", it.work ? json{it.work->title} : json{}))
GITMEM_SHAPE(code_history::tied_fact, ("fact_id", it.item.id), ("text", it.item.text),
             ("kind", facts::is_anti_pattern(it.item) ? "anti-pattern"
                      : it.item.kind                  ? name(*it.item.kind)
                                                      : "fact"),
             ("link", it.tie))
GITMEM_SHAPE(code_history::tied_commit, ("hash", it.commit.hash), ("subject", it.commit.subject),
             ("link", it.tie))

struct fact_with_commits_view {
  fact_view item;
  const std::vector<code_history::tied_commit>& commits;
};
GITMEM_SHAPE(fact_with_commits_view, (it.item), commits)

/// Null if the lines were not counted.
inline json sum_of(const std::vector<report::line_count>& counts,
                   auto report::line_count::* lines) {
  std::size_t sum = 0;
  for (const auto& each : counts)
    sum += each.*lines;
  return counts.empty() ? json{} : json{sum};
}

GITMEM_SHAPE(report::line_count, path, ("insertions", it.added), ("deletions", it.deleted))
GITMEM_SHAPE(report::commit_detail, (it.commit),
             ("insertions", sum_of(it.counts, &report::line_count::added)),
             ("deletions", sum_of(it.counts, &report::line_count::deleted)),
             ("line_counts", it.counts), diff, diff_is_cut, withheld, ends_history, reverted_by,
             sessions, facts)
GITMEM_SHAPE(report::blame_report, path, line, ("text", or_null(it.text)),
             ("text_is_withheld", it.is_withheld), ("commit", it.commit ? it.commit : it.horizon),
             ("history_ends_at", or_null(it.horizon ? it.horizon->hash : "")),
             ("before_the_noise", it.substance),
             ("request", or_null(it.sessions.empty() ? "" : it.sessions.front().request)), sessions,
             facts, ("other_commits", it.earlier))

GITMEM_SHAPE(report::answer, kind, id, text, ("relevance", rounded(it.relevance, 3)),
             ("excerpt", or_null(it.excerpt)), ("remark", or_null(it.remark)), ("date", it.time),
             files, ("repo", or_null(it.repo)))

struct file_answer_view : report::answer {};
GITMEM_SHAPE(file_answer_view, ("path", it.id), ("purpose", it.text),
             ("relevance", rounded(it.relevance, 3)), ("repo", or_null(it.repo)))

struct file_view : project_file {
  strings features;
};
GITMEM_SHAPE(file_view, path, purpose, names, features, ("repo", or_null(it.repo)))

struct decision_view : facts::decision_record {
  const fact& item;
};
GITMEM_SHAPE(decision_view, ("fact_id", it.item.id), text, ("context", or_null(it.context)),
             category, importance, ("date", it.item.created),
             ("commits", facts::commits_named_by(it.item)))

struct anti_pattern_view : facts::anti_pattern {
  const fact& item;
};
GITMEM_SHAPE(anti_pattern_view, ("fact_id", it.item.id), text, ("rule", or_null(it.rule)), severity,
             ("date", it.item.created), ("commits", facts::commits_named_by(it.item)))

GITMEM_SHAPE(code_history::history_totals, ("commit_count", it.commits),
             ("skipped_commit_count", it.skipped), ("feature_count", it.features),
             ("file_count", it.files), ("decision_count", it.decisions),
             ("anti_pattern_count", it.anti_patterns), last_ingest)

GITMEM_SHAPE(skipped_commit, hash, subject, reason)
GITMEM_SHAPE(ingest_report, ingested, skipped, dropped, files_read, total,
             ("hash", or_null(it.hash)), skips, ("idle", or_null(it.idle)), warnings)

GITMEM_SHAPE(report_on<codemap_request>, path, ("modules", it.sources))
GITMEM_SHAPE(report_on<onboarding_request>, path, ("brief", it.text), drift_hash, had_drifted,
             sources)

struct task_docs_view : code_history::task_docs {
  std::string task_type;
};
GITMEM_SHAPE(task_docs_view, task_type, matched, docs, registry)

}  // namespace gitmem::inline common
