#pragma once

#include "config/json.hpp"
#include "pipeline/report/brief.hpp"

namespace gitmem::inline common {

inline json brief_json(const report::brief& made, const workspace& where) {
  return json::object({{"project", project_label(where)},
                       {"content", made.text},
                       {"bytes", made.text.size()},
                       {"max_bytes", made.max_bytes},
                       {"entries", made.entries},
                       {"shortened", made.shortened},
                       {"truncated", made.shortened > 0 || !made.left_out.empty()},
                       {"left_out", json::object({made.left_out.begin(), made.left_out.end()})}});
}

}  // namespace gitmem::inline common
