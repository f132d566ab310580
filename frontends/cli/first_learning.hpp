#pragma once

#include "frontends/common/setup_shapes.hpp"
#include "frontends/invocation/context.hpp"

/// What `setup` learns from the transcripts that are there, and how it shows that.
namespace gitmem::cli {

/// A transcript or project that fails is named, and the others go on.
result<first_dreams> learn_from_transcripts(context& here);

/// The counts and, of the busiest project, what agents will be told and what keeps coming back.
void show_learning(const context& here, const first_dreams& learned);

}  // namespace gitmem::cli
