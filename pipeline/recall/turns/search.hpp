#pragma once

#include "pipeline/recall/search.hpp"

/// Searches captured sessions. The best hits come first.
namespace gitmem::recall::inline turns {

result<std::vector<turn_hit>> search_turns(const search_request& request, const workspace& where);
/// One hit a session, which shows its best turn.
result<std::vector<turn_hit>> search_sessions(const search_request& request,
                                              const workspace& where);

}  // namespace gitmem::recall::inline turns
