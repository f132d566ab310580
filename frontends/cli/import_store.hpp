#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/capture.hpp"

/// Imports another memory tool's store.
namespace gitmem::cli {

/// Whether the adapter reads another memory tool's store, and not the files of an agent.
inline bool reads_a_store(import_adapter adapter) {
  return adapter >= import_adapter::crossmem;
}

/// `import --adapter crossmem|memoryos|git-memory`: a job for each project that the store has.
result<void> import_store(import_adapter adapter, const std::optional<fs::path>& path, bool dry_run,
                          context& here);

}  // namespace gitmem::cli
