#pragma once

#include <optional>
#include <vector>

#include "messages/model/repo.hpp"
#include "messages/requests/edit.hpp"

/// Requests about the project's commits and files.
namespace gitmem::inline requests {

struct skipped_commit {
  std::string hash;
  std::string subject;
  std::string reason;
};

struct ingest_report {
  std::size_t ingested = 0;
  std::size_t skipped = 0;
  std::size_t dropped = 0;  ///< Rewritten, or on a branch that is gone.
  std::size_t files_read = 0;
  std::size_t total = 0;
  std::vector<skipped_commit> skips;  ///< The newest few.
  std::string hash;                   ///< Of the commit that was asked for.
  std::string idle;                   ///< Why nothing was looked at, if nothing was.
  strings warnings;
  bool reverts_changed = false;
  strings dropped_reverts;  ///< Their hashes.
};

enum class ingest_scope {
  log,       ///< The history, or its newest `count` commits.
  commit,    ///< The commit `ref`.
  catch_up,  ///< What is new since the last time, unless `git.ingest_on_commit` is off.
};

/// Brings the index of the project's own commits and files up to its repository.
struct ingest_request {
  using report = ingest_report;

  ingest_scope scope = ingest_scope::catch_up;
  std::string ref = "HEAD";
  std::optional<std::size_t> count;
  bool force = false;  ///< Starts the log afresh, or takes one commit past the filter.
  bool if_stale = false;
};

/// Remembers what was tried and undone, and withdraws what has been put back since.
struct reverts_request {
  using report = edit_report;

  strings dropped_reverts;
};

/// A file of the memory repo's `codebase` folder, as it was written.
struct codebase_report {
  fs::path path;
  std::string text;
  std::string drift_hash;
  bool had_drifted = false;
  std::size_t sources = 0;
};

struct codemap_request {
  using report = codebase_report;

  std::optional<fs::path> root;  ///< By default the checkout.
};

struct onboarding_request {
  using report = codebase_report;

  std::string path;  ///< As it was typed; by default the whole project.
};

}  // namespace gitmem::inline requests
