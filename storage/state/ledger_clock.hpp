#pragma once

#include <map>

#include "messages/base/error.hpp"
#include "messages/base/time.hpp"
#include "messages/model/repo.hpp"

/// Keeps a fact's removals and restorations in order when clocks disagree.
namespace gitmem::storage::inline state {

/// A fact's removals and restorations count in the order of their times. This dates a new one after
/// those on record, though the clock may have gone back since, or another machine's be ahead.
class ledger_clock {
 public:
  static result<ledger_clock> read(const repo_ref& repo);

  /// `time`, or the first moment after the fact's last record.
  timestamp after_records(const std::string& id, timestamp time) const;
  /// Lines for the ledger, each dated so.
  std::string in_sequence(std::string_view lines) const;

 private:
  std::map<std::string, timestamp> latest_;
};

}  // namespace gitmem::storage::inline state
