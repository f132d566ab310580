#pragma once

#include "pipeline/recall/entry_ranking.hpp"

namespace gitmem::recall {

/// Raises the facts of a topic that the query names, and of one that a best hit names. The fact
/// that introduces such a topic is added even if it shares no word with the query.
void follow_topics(std::vector<ranked_entry>& ranked, std::string_view query_text,
                   text::indexes stores, const entry_filter& wanted);

}  // namespace gitmem::recall
