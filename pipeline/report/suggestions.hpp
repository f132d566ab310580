#pragma once

#include "pipeline/facts/quotations.hpp"
#include "pipeline/report/repeats.hpp"
#include "storage/index/memory.hpp"

/// What a person keeps telling agents, and the team's instruction file lacks.
namespace gitmem::report {

struct suggestion {
  std::string fact_id;
  std::string line;  ///< As it would stand in the file.
  std::size_t sessions = 0;
  strings quotations;
};

/// The commonest first. `instructions` is the text of the project's instruction files.
result<std::vector<suggestion>> suggest_instructions(std::string_view instructions,
                                                     const storage::memory& memory,
                                                     const workspace& where);

}  // namespace gitmem::report
