#pragma once

#include "messages/requests/proposals.hpp"
#include "pipeline/proposals/delta.hpp"

/// Branches and pull requests leave the machine without a sync, so they get its checks here.
namespace gitmem::proposals::review {

struct private_parts {
  strings ids;    ///< Of facts.
  strings paths;  ///< Of other files.
};
/// Where a delta brings the text of a private, secret or quarantined fact, or a stored secret.
result<private_parts> private_parts_of(const delta& changes, const workspace& where);

/// Takes out the quotations that others may not read.
void withhold_quotations(std::vector<proposed_change>& lines, const workspace& where);

}  // namespace gitmem::proposals::review
