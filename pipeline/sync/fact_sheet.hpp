#pragma once

#include "pipeline/sync/fact_merge.hpp"

/// A fact file in the form in which it is merged.
namespace gitmem::sync {

/// A fact file with its sidecar, as a commit has them.
struct fact_file_text {
  std::string markdown;
  std::string sidecar;

  bool operator==(const fact_file_text&) const = default;
};

/// A fact file taken apart, so that its facts can be merged by id and the rest as prose.
struct fact_sheet {
  std::vector<fact> facts;
  std::string outline;  ///< The file, with a placeholder for each fact.
};

/// `before` is the file in an earlier commit, against which a person's edit shows if the sidecar
/// cannot tell. Lines without a date get `undated`. Ids in `taken` belong to other files.
fact_sheet read_sheet(const fact_place& place, const fact_file_text& text,
                      const std::string& before, timestamp undated, const fact_map& taken = {});

/// Facts that have no placeholder go last, and neighbours are sorted by age. Both texts are empty
/// if only the heading is left. `sidecars` give the keys that other programs have added.
fact_file_text write_sheet(const fact_place& place, const fact_sheet& sheet,
                           const strings& sidecars);

}  // namespace gitmem::sync
