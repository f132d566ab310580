#pragma once

#include <set>

#include "config/json.hpp"
#include "messages/requests/proposals.hpp"
#include "pipeline/proposals/delta.hpp"

/// What reviews leave on `main`, where every machine finds it.
namespace gitmem::proposals {

inline constexpr auto verdicts_file = "meta/ledger/proposals.jsonl";
inline constexpr auto audit_file = "meta/processing.jsonl";

/// How a proposal, or a part of it, ended.
struct ruling {
  std::string branch;
  std::string head;  ///< Empty if the rest of it stays open.
  std::size_t number = 0;
  proposal_state outcome = proposal_state::merged;
  strings marks;  ///< Of what must not be proposed again.
};

/// Digests by which an edit is known again, also in another session's words. They hold no text.
strings marks_of(const facts::fact_edit& edit);
std::string mark_of_id(std::string_view id);

class rulings {
 public:
  /// From the lines of one or more copies of the file.
  void read(std::string_view lines);
  /// Takes effect here at once; the line is for `main`.
  append_line add(const ruling& made, timestamp when);

  bool has_closed(std::size_t number) const { return numbers_.contains(number); }
  bool has_closed(const std::string& head) const { return heads_.contains(head); }
  bool has_rejected(const facts::fact_edit& edit) const;
  delta without_rejected(const delta& changes) const;

 private:
  std::set<std::size_t> numbers_;
  std::set<std::string> heads_;
  std::set<std::string> marks_;
};

/// A line of UMX's log of runs.
append_line audit_record(std::string_view event, const proposal& about,
                         const review_verdict& verdict, std::string_view tier, timestamp when);

}  // namespace gitmem::proposals
