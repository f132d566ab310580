#pragma once

#include <unordered_set>

#include "messages/model/changeset.hpp"
#include "storage/os/staging.hpp"

/// Works out the operations that store a transcript's new events.
namespace gitmem::capture {

/// Brings a stored session in line with the events of its transcript.
///
/// Facts cite events by number, so whatever is stored keeps its place unless the transcript
/// contradicts it.
class session_update {
 public:
  session_update(const repo_ref& repo, std::optional<session_file> stored, bool dry_run);

  /// Says that the events will come from the transcript's start, and not only the new ones.
  result<void> compare_with_stored();
  /// Leaves out the events of another session, which this one repeats because it is a fork.
  result<void> leave_out(const session_file& original);
  /// The same for the events of every session that was purged.
  result<void> leave_out_purged();
  /// The stored session's own, once `compare_with_stored` has read it.
  const std::optional<session_meta>& stored_meta() const { return stored_meta_; }

  void add(const event& item);

  struct ending {
    std::optional<append_events> write;
    std::size_t new_events = 0;
    std::uint64_t session_size = 0;  ///< After the write.
  };
  /// With `may_shrink`, a transcript that ends earlier than the session has taken the rest back.
  /// Without, it is only an older copy.
  result<ending> finish(session_meta meta, bool may_shrink) &&;

 private:
  bool is_stored(const event& item);
  void write(storage::staged_writer& lines, std::string_view line);

  repo_ref repo_;
  std::optional<session_file> stored_;
  bool dry_run_;
  std::optional<session_meta> stored_meta_;
  bool comparing_ = false;
  std::vector<std::uint64_t> stored_main_;
  std::unordered_multiset<std::uint64_t> stored_sidechain_;
  std::unordered_set<std::uint64_t> inherited_;
  std::size_t main_events_ = 0;
  std::size_t new_events_ = 0;
  bool contradicted_ = false;
  storage::staged_writer fresh_;
  storage::staged_writer whole_;  ///< Filled only while comparing.
  result<void> written_;
};

/// Notes the hashes of a purged session's events, which its forks repeat.
append_line keep_out_of_forks(const std::vector<event>& events);

/// Puts a session that could not be redacted in full where nothing reads or commits it.
result<std::vector<operation>> quarantine(const append_events& session, const repo_ref& repo,
                                          const error& cause, timestamp now);
std::string quarantine_path(std::string_view session_id, std::string_view extension = ".jsonl");

}  // namespace gitmem::capture
