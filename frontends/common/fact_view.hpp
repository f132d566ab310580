#pragma once

#include "config/workspace.hpp"
#include "frontends/invocation/output.hpp"
#include "messages/model/fact.hpp"

namespace gitmem::inline common {

/// UMX's fact JSON, with gitmem's own fields after it.
json fact_json(const fact& item, const workspace& where);

/// A table on a terminal, and in a pipe `<id> [<topic>] <text>` lines.
void print_facts(const output& out, const std::vector<fact>& facts);

}  // namespace gitmem::inline common
