#pragma once

#include "pipeline/recall/artifacts.hpp"

/// An artifact's "invalidates when", held against the calendar and the checkout.
namespace gitmem::notes {

/// Notes how the files that the conditions name are now. Returns those that nothing can check.
strings record_checkout(recall::artifact& drawn, const workspace& where);

struct invalidation {
  recall::artifact drawn;
  std::string why;
};
/// The active artifacts of which a condition has come true.
std::vector<invalidation> invalidations(const workspace& where);

}  // namespace gitmem::notes
