#pragma once

#include <map>

#include "config/workspace.hpp"

namespace gitmem::recall {

inline constexpr auto artifact_folder = "memory/artifacts";

/// A conclusion with its evidence: a Markdown file with front matter.
struct artifact {
  std::string id;
  std::string conclusion;
  strings evidence;
  strings invalidates_when;
  std::optional<double> confidence;
  std::optional<timestamp> created;
  bool invalidated = false;
  std::string invalidation_reason;
  std::string body;
  /// The checkout when it was drawn: its commit, and the blob hashes of the files that its
  /// conditions name and that commit does not tell of. A missing file has an empty hash.
  std::string commit;
  std::map<std::string, std::string> seen;
  std::string path;  ///< Relative to the repo.
};

strings list_artifact_files(const workspace& where);
result<artifact> decode_artifact(std::string_view content, const std::string& path);
/// Files that cannot be read are passed over.
std::vector<artifact> read_artifacts(const workspace& where);

}  // namespace gitmem::recall
