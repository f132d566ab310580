#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/promotion.hpp"

/// Prints the facts that several projects have.
namespace gitmem::cli {

/// `audit --cross-project`: all facts that recur or, with a key, what `propose` would do with one.
result<void> audit_across_projects(const std::string& key, context& here);

}  // namespace gitmem::cli
