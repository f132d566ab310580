#pragma once

#include <vector>

#include "pipeline/edits.hpp"
#include "pipeline/extract/extract.hpp"

namespace gitmem::consolidate {

struct consolidated {
  fact_edits edits;
  std::vector<operation> bookkeeping;  ///< The candidates, to be written with the edits.
};

/// Decides what the findings, and the dream's proposals, change in the stored facts.
result<consolidated> consolidate(const std::vector<extract::findings>& found,
                                 const gather::gathered& dream);

}  // namespace gitmem::consolidate
