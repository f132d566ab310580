#pragma once

#include <map>

#include "messages/model/episode.hpp"
#include "storage/index/sqlite.hpp"
#include "storage/os/files.hpp"

/// The index of a project's episodes, which is derived from its sessions and can be deleted.
namespace gitmem::storage::inline code_index {

inline constexpr auto episodes_file = "local/episodes.sqlite";
/// Left by a purge. Until the next update has scrubbed the index, nobody reads it.
inline constexpr auto episodes_scrub_flag = "local/episodes.scrub";

/// Every field that is set must hold. The latest come first.
struct episode_query {
  std::optional<std::string> id;  ///< Any part of it.
  std::optional<std::string> session;
  std::optional<std::string> agent;
  std::optional<std::string> branch;
  std::optional<std::string> may_be_on;  ///< This branch, or none that is known.
  std::optional<std::string> edited;     ///< A file, or a folder above one.
  std::optional<std::string> error;      ///< An error's key.
  std::optional<std::string> commit;     ///< A whole hash.
  timestamp since;
  timestamp until = timestamp::max();
  bool with_headless = true;
  std::size_t limit = std::numeric_limits<std::int32_t>::max();
};

struct scored_episode {
  episode item;
  double score = 0;  ///< BM25.
};

/// How far a session was read.
struct session_progress {
  std::int64_t fingerprint = 0;
  std::string seal;
  std::vector<episode> last;  ///< Its last episode and the one before.
};

/// The episodes of a session, from one event on.
struct derived_episodes {
  std::string session;
  std::int64_t fingerprint = 0;
  std::string seal;
  std::size_t from_event = 0;
  std::vector<episode> episodes;
};

/// All the words by which an episode is found.
std::string searched_text_of(const episode& item);

class episode_index {
 public:
  /// Nothing if it is missing or of another version.
  static std::optional<episode_index> open(const repo_ref& repo);

  /// After a failure every answer is empty, and this tells why.
  result<void> status() const { return sql_.status(); }

  std::vector<episode> find(const episode_query& query) const;
  /// Those with any of the terms that had ended by then, the best first.
  std::vector<scored_episode> best(const strings& terms, timestamp until, std::size_t limit) const;
  std::size_t count() const;
  std::size_t holders(std::string_view term) const;
  /// The state of each session's file when it was read, by the session's id.
  std::map<std::string, std::int64_t> fingerprints() const;
  session_progress progress_of(std::string_view session) const;

 protected:
  explicit episode_index(database sql) : sql_{std::move(sql)} {}
  const database& sql() const { return sql_; }

 private:
  database sql_;
};

/// The only one to write the index while it lasts. Readers see nothing of it before `save`.
class episode_writer : public episode_index {
 public:
  /// Waits for another writer. With `afresh`, or over a damaged index, it starts a new file.
  static result<episode_writer> open(const repo_ref& repo, bool afresh);

  /// In place of those that the session had from that event on.
  void put(const derived_episodes& derived) const;
  void drop(std::string_view session, std::size_t from_event = 0) const;
  result<void> save() const;

 private:
  episode_writer(database sql, descriptor lock, const repo_ref& repo)
      : episode_index{std::move(sql)},
        lock_{std::move(lock)},
        scrub_flag_{repo.root / episodes_scrub_flag},
        is_to_be_scrubbed_{stamp_of(scrub_flag_).has_value()} {}

  descriptor lock_;
  fs::path scrub_flag_;
  bool is_to_be_scrubbed_;
};

}  // namespace gitmem::storage::inline code_index
