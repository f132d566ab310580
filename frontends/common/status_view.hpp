#pragma once

#include "config/json.hpp"
#include "pipeline/report/store_status.hpp"

namespace gitmem::inline common {

/// What `status` prints in a pipe, and MCP's tool of that name answers.
json status_json(const report::store_status& status);

/// For somebody who finds no memory here: where it is, or how it starts.
std::string how_to_get_facts(const workspace& where);

}  // namespace gitmem::inline common
