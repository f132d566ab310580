#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/models.hpp"

namespace gitmem::cli {

/// Dreams in every project that has not opted out, several at once. One's failure stops no other.
result<void> dream_everywhere(const dream_request& request, const consult_request& model,
                              context& here);

}  // namespace gitmem::cli
