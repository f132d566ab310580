#pragma once

#include <map>

#include "config/workspace.hpp"
#include "pipeline/recall/remark.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::recall {

/// Whether the fact's scope and conditions take in this agent, machine, system and branch. A prompt
/// that names a condition, such as "on the Mac", asks about it and so meets it.
bool applies(const fact& item, const cue& asked, const workspace& where);

/// Checks what is about to be said against the files, since the index may be behind them.
class vetting {
 public:
  vetting(const cue& asked, const workspace& where) : asked_{asked}, where_{where} {}

  std::optional<omission> objection(const remark& next);
  bool found_index_behind() const { return index_behind_; }

 private:
  bool is_withdrawn(const remark& next);
  bool is_buried(const fact& item, const storage::index_reader& index);

  const cue& asked_;
  const workspace& where_;
  /// By repo and path: a file's content if it has changed since it was indexed.
  std::map<std::pair<repo_kind, std::string>, std::optional<std::string>> changed_files_;
  /// Read only where the index has not seen it.
  std::map<repo_kind, std::optional<storage::graveyard>> graveyards_;
  bool index_behind_ = false;
};

}  // namespace gitmem::recall
