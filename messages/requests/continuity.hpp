#pragma once

#include <optional>

#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

// What one session leaves for later ones, besides facts.
namespace gitmem::inline requests {

/// The file that a job wrote, and the name by which commands know it.
struct kept_report {
  std::string key;
  fs::path file;
  strings remarks;  ///< For the person who asked.
};

struct diary_request {
  using report = kept_report;

  std::string text;

  static constexpr bool only_appends = true;
};

/// Saves a conclusion with its evidence.
struct artifact_request {
  using report = kept_report;

  std::string conclusion;
  strings evidence;
  strings invalidates_when;
  std::optional<double> confidence;
  std::string body;
  std::string id;  ///< By default it is made of the conclusion.
};

struct store_blob_request {
  using report = kept_report;

  fs::path file;
};

struct purged_blobs {
  strings keys;
};

/// Removes the blobs that nothing in the repo refers to.
struct purge_blobs_request {
  using report = purged_blobs;

  bool dry_run = false;

  static bool starts_project() { return false; }
};

}  // namespace gitmem::inline requests
