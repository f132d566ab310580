#include "pipeline/capture/folders.hpp"

#include "config/clients.hpp"

namespace gitmem::capture {

std::vector<std::pair<agent, fs::path>> transcript_folders(const workspace& where) {
  std::vector<std::pair<agent, fs::path>> folders;
  for (const auto tool : all_of<agent>())
    if (const auto& row = config::client_of(tool); !row.transcript_folder.empty())
      folders.emplace_back(tool, row.locate(row.transcript_folder, where.env));
  return folders;
}

bool may_hold_transcripts(const fs::path& folder) {
  static const strings others{"bin",         "checkpoints",  "files",        "log",     "mcps",
                              "memory",      "node_modules", "snapshot",     "storage", "terminals",
                              "tool-output", "tool-outputs", "tool-results", "worktree"};
  return !contains(others, folder.filename().string());
}

}  // namespace gitmem::capture
