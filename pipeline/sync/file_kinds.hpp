#pragma once

#include <string_view>

#include "messages/model/repo.hpp"

/// Tells what kind of file a path holds.
namespace gitmem::sync {

/// What a file of a memory repo is, which decides how it is merged and checked.
enum class file_kind {
  facts,
  sidecar,
  session,
  archive,
  archive_index,
  log,  ///< Lines that are only ever added.
  note,
  derived,
  schema_version,
  document,       ///< Anything else: what people write.
  machine_local,  ///< Belongs in no commit.
};

file_kind kind_of(std::string_view path);

inline bool holds_sessions(file_kind kind) {
  return kind == file_kind::session || kind == file_kind::archive ||
         kind == file_kind::archive_index;
}

/// The fact file that a sidecar belongs to.
std::string fact_file_of(std::string_view sidecar);

}  // namespace gitmem::sync
