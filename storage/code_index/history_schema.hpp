#pragma once

/// What the history's writer and its reader agree on.
namespace gitmem::storage::inline code_index::history_schema {

inline constexpr auto file = "local/history.sqlite";
/// An index of any other version is made anew. It changes with the tables, with what
/// `visit_tokens` yields, and with the rules that judge a commit.
inline constexpr int version = 1;

/// What was asked for, and what has become of rewritten commits.
inline constexpr auto lasting_tables = R"(
CREATE TABLE state(fingerprint);
INSERT INTO state VALUES('');
CREATE TABLE sources(repo PRIMARY KEY, tips, depth, ingested);
CREATE TABLE named(repo, hash, forced, pinned, PRIMARY KEY(repo, hash));
CREATE TABLE rewrites(old TEXT PRIMARY KEY, new);
CREATE INDEX rewrites_by_new ON rewrites(new);
)";

/// The term tables are handed text that `visit_tokens` has already split.
inline constexpr auto derived_tables = R"(
DROP TABLE IF EXISTS commits;
DROP TABLE IF EXISTS changes;
DROP TABLE IF EXISTS undoings;
DROP TABLE IF EXISTS files;
DROP TABLE IF EXISTS commit_terms;
DROP TABLE IF EXISTS file_terms;
CREATE TABLE commits(number INTEGER PRIMARY KEY, hash TEXT, repo, branch, is_double, skipped,
  feature, category, kind, authored, committed, parents, author, subject, entities, body,
  UNIQUE(hash, repo));
CREATE INDEX commits_by_age ON commits(authored);
CREATE TABLE changes(number INTEGER, path TEXT, how, content, PRIMARY KEY(number, path))
  WITHOUT ROWID;
CREATE INDEX changes_by_path ON changes(path);
CREATE TABLE undoings(target INTEGER, undoer INTEGER, how, PRIMARY KEY(target, undoer))
  WITHOUT ROWID;
CREATE INDEX undoings_by_undoer ON undoings(undoer);
CREATE TABLE files(number INTEGER PRIMARY KEY, repo, path, version, purpose, names, text,
  UNIQUE(repo, path));
CREATE VIRTUAL TABLE commit_terms USING fts5(title, names, body, tokenize="ascii tokenchars '+#'");
CREATE VIRTUAL TABLE file_terms USING fts5(title, names, body, tokenize="ascii tokenchars '+#'");
)";

}  // namespace gitmem::storage::inline code_index::history_schema
