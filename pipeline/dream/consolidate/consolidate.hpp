#pragma once

#include <vector>

#include "pipeline/dream/extract/extract.hpp"
#include "pipeline/facts/edits.hpp"

/// The dream's step that works findings into the stored facts.
namespace gitmem::dream::consolidate {

struct consolidated {
  facts::fact_edits edits;
  std::vector<operation> bookkeeping;  ///< The candidates, to be written with the edits.
};

/// Decides what the findings, and the dream's proposals, change in the stored facts.
result<consolidated> consolidate(const std::vector<extract::findings>& found,
                                 const gather::gathered& dream);

}  // namespace gitmem::dream::consolidate
