#pragma once

#include <limits>
#include <map>

#include "messages/model/commit.hpp"
#include "storage/index/sqlite.hpp"
#include "storage/os/files.hpp"

/// Reads and writes the SQLite index of a project's commits.
namespace gitmem::storage::inline code_index {

/// How far one repository has been read.
struct history_source {
  static constexpr std::size_t whole = std::numeric_limits<std::int64_t>::max();

  strings tips;           ///< The checkout's first.
  std::size_t depth = 0;  ///< The newest commits that were asked for; 0 if only single ones were.
  timestamp ingested;
};

/// A commit that was asked for by its name.
struct named_commit {
  bool forced = false;  ///< Past the filter.
  bool pinned = false;  ///< No branch led to it, so it stays although none does.
};

/// The texts that are searched, by how much a word in them says.
struct searchable {
  std::string title;
  std::string names;
  std::string body;
};
searchable searchable_of(const project_commit& commit);
searchable searchable_of(const project_file& file);

enum class history_corpus { commits, files };

/// A file, or the files of one commit, with its BM25 score.
struct scored_paths {
  strings paths;
  double score = 0;
};

/// Every field that is set must hold. The newest come first.
struct commit_query {
  std::optional<std::string> repo;
  std::optional<std::string> hash;  ///< Its start is enough.
  std::optional<std::string> path;  ///< Of a file that it changes, or a folder above one.
  std::optional<std::string> subject;
  std::optional<timestamp> authored_from;
  std::optional<timestamp> authored_until;  ///< Inclusive.
  std::optional<bool> skipped;
  bool features = false;
  bool reverts = false;
  bool with_doubles = false;  ///< Also what a branch holds a second time.
  std::size_t limit = history_source::whole;
};

/// Whether the project has an index of its commits or of its episodes, which costs less than to
/// open one.
bool has_history(const repo_ref& repo);

/// The derived index of a project's commits and files, `local/history.sqlite`. It has a file of
/// its own, so that a long ingest holds up no write and a large history slows no hook.
class history_index {
 public:
  /// A missing index, or one of another version, is an empty one.
  static result<history_index> open(const repo_ref& repo);

  bool exists() const { return exists_; }
  /// After a failure every answer is empty, and this tells why.
  result<void> status() const { return sql_.status(); }

  /// Stands for the settings that the rows were made with.
  std::string fingerprint() const;
  std::map<std::string, history_source> sources() const;
  std::map<std::string, named_commit> named(std::string_view repo) const;
  strings hashes(std::string_view repo) const;

  std::vector<project_commit> commits(const commit_query& query) const;
  std::optional<project_commit> first(commit_query query) const;
  std::size_t count(const commit_query& query) const;
  /// The commit with this hash or, if that was rewritten, the one that took its place.
  std::optional<project_commit> find(std::string_view hash) const;
  /// The hashes that a commit has had before.
  strings former_hashes(std::string_view hash) const;
  /// The commits that claim to undo this one, in force or not.
  std::vector<project_commit> undoers(const project_commit& commit, undoing how) const;
  std::vector<project_commit> reverted_by(const project_commit& revert) const;
  /// Whether a commit of the checkout gave the file this content at that time or later.
  bool checkout_has(std::string_view repo, const changed_file& change, timestamp since) const;

  std::vector<project_file> files() const;
  /// Of a file of the project's own repository; empty if it is not known.
  std::string purpose_of(std::string_view path) const;
  std::size_t file_count() const;
  /// What each file was read from, by its path.
  std::map<std::string, std::string> file_versions(std::string_view repo) const;

  /// The numbers of the newest files or commits, without noise, each with what it was read from.
  std::vector<std::pair<std::int64_t, std::string>> versions(history_corpus where,
                                                             std::size_t limit) const;
  /// An empty one if no row has that number.
  project_file file_at(std::int64_t number) const;
  project_commit commit_at(std::int64_t number) const;

  std::size_t holders(history_corpus where, std::string_view term) const;
  strings terms_starting(history_corpus where, std::string_view start, std::size_t limit) const;
  /// Those with any of the terms, the best by BM25 first.
  std::vector<project_commit> best_commits(const strings& terms, std::size_t limit) const;
  std::vector<project_file> best_files(const strings& terms, std::size_t limit) const;
  /// The same for the project's own repository, with no more than a hook needs.
  std::vector<scored_paths> paths_of_best_commits(const strings& terms, std::size_t limit) const;
  std::vector<scored_paths> paths_of_best_files(const strings& terms, std::size_t limit) const;
  std::vector<scored_paths> paths_of_latest_commits(std::size_t limit) const;

 protected:
  history_index(database sql, bool exists) : sql_{std::move(sql)}, exists_{exists} {}
  const database& sql() const { return sql_; }

 private:
  std::vector<project_commit> commits_at(database::rows numbers) const;
  std::vector<scored_paths> paths_of_commits(database::rows rows) const;

  database sql_;
  bool exists_ = false;
};

/// The only one to write the index while it lasts. Readers see nothing of it before `save`.
class history_writer : public history_index {
 public:
  /// Waits for another writer. With `afresh`, or over a damaged index, it starts a new file.
  static result<history_writer> open(const repo_ref& repo, bool afresh);

  result<void> save() const;
  /// Drops every row that was made with other settings. What was asked for stays.
  void reset(std::string_view fingerprint) const;

  void put_source(std::string_view repo, const history_source& source) const;
  void drop_source(std::string_view repo) const;
  void put_named(std::string_view repo, std::string_view hash, named_commit how) const;

  /// Gives the commit its number.
  void add(project_commit& commit) const;
  void drop(const project_commit& commit) const;
  void note_rewrite(std::string_view before, std::string_view after) const;
  void note_undoing(const project_commit& target, const project_commit& by, undoing how) const;
  /// Says that the checkout has every commit, until `place_on_branch` says otherwise.
  void clear_branches(std::string_view repo) const;
  void place_on_branch(const project_commit& commit, bool is_double) const;

  void put_file(const project_file& file, std::string_view version) const;
  void drop_file(std::string_view repo, std::string_view path) const;

 private:
  history_writer(database sql, descriptor lock)
      : history_index{std::move(sql), true}, lock_{std::move(lock)} {}

  descriptor lock_;
};

}  // namespace gitmem::storage::inline code_index
