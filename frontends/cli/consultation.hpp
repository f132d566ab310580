#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/models.hpp"

/// The part of `gitmem dream` that follows the built-in dream, for users who have a model.
namespace gitmem::cli {

/// Nothing where no model is chosen. Only a cancellation fails it, since the dream before it
/// stands.
result<std::optional<consult_report>> consult_model(const consult_request& request, context& here,
                                                    const fs::path& directory = {});

/// `dream_json` of both dreams together, with the model's part under `model`.
json dream_json(dream_report built_in, const std::optional<consult_report>& consulted,
                bool dry_run);
void show_consultation(const output& out, const consult_report& report, bool dry_run);

}  // namespace gitmem::cli
