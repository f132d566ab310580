#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/models.hpp"

/// What `gitmem dream` prints of the built-in dream and of a model's.
namespace gitmem::cli {

/// Both dreams together, with the model's part under `model`. A model's trouble is also noted.
json full_dream_json(const output& out, full_dream_report report, bool dry_run);
std::string model_summary(const model_report& report, bool dry_run);
void show_model_run(const output& out, const model_report& report, bool dry_run);
void show_full_dream(const output& out, const full_dream_report& report, bool dry_run);

/// Fails the command if a project's dream has failed.
void show_all_dreams(context& here, const dream_all_report& report, bool dry_run);

}  // namespace gitmem::cli
