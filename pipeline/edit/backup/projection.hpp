#pragma once

#include <map>

#include "messages/model/decision.hpp"
#include "messages/requests/store.hpp"
#include "storage/index/memory.hpp"

/// The "memories" format: one small Markdown file a fact, to be read or edited by other tools.
namespace gitmem::edit::backup {

inline constexpr auto projection_manifest = ".umx-memories-manifest.json";

/// What `folder` is to hold, by file name; nothing for a file of an earlier export that is to go.
/// Refuses to overwrite an edit that has not been imported.
result<std::map<std::string, std::optional<std::string>>> project_memories(
    const fs::path& folder, const storage::memory& memory, const workspace& where);

result<decision<intake_report>> take_in_memories(const intake_request& request,
                                                 const workspace& where);

}  // namespace gitmem::edit::backup
