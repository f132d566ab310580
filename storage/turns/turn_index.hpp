#pragma once

#include <map>

#include "storage/turns/turn_row.hpp"
#include "storage/turns/update.hpp"

/// The index of the turns of a repo's sessions. It holds terms, and leaves text to the sessions.
namespace gitmem::storage::inline turns {

struct turn_text {
  timestamp time;
  std::string text;
};

class turn_index {
 public:
  /// Brings it up to the sessions first, unless the disk cannot be written.
  static result<turn_index> open(const repo_ref& repo, turns_effort effort = turns_effort::changes);

  const repo_ref& repo() const { return repo_; }
  /// By number.
  const std::vector<indexed_session>& sessions() const { return index_.listed.sessions; }
  const indexed_session* session(std::int64_t number) const;
  std::vector<unreadable> problems() const { return index_.listed.problems(); }

  /// The newest rows first.
  std::vector<posting> postings(std::string_view term,
                                std::size_t limit = index_reader::unlimited) const;
  /// The turns that have all these terms, in any order. The newest first.
  std::vector<row_id> rows_with_all(const strings& terms) const;
  /// Terms with spaces between them must stand in a row.
  bool has(std::string_view terms) const;
  /// Every term that starts with this byte.
  strings terms_starting(char first) const;

  /// The first turn at or after this event.
  std::optional<row_id> turn_from(const indexed_session& session, std::size_t event) const;
  /// Reads these events from the session's file, in one pass. Those that are gone are left out.
  std::map<std::size_t, turn_text> texts_of(const indexed_session& session,
                                            const std::vector<std::size_t>& events) const;

 private:
  turn_index(repo_ref repo, turns_snapshot index)
      : repo_{std::move(repo)}, index_{std::move(index)} {}

  repo_ref repo_;
  turns_snapshot index_;
};

}  // namespace gitmem::storage::inline turns
