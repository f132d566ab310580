#pragma once

#include <cstdint>

#include "messages/model/session.hpp"
#include "storage/index/sqlite.hpp"

/// Tells which files have changed since they were indexed.
namespace gitmem::storage::inline index {

/// Changes whenever the files that it covers do. Made from stamps, without reading any of them.
using fingerprint = std::int64_t;

/// Of a note, or of a fact file with its sidecar. Nothing if the path holds neither.
std::optional<fingerprint> fingerprint_of(const repo_ref& repo, const std::string& path);
fingerprint fingerprint_of(const session_file& session);
/// Of the tombstones and the ledgers of removals.
fingerprint graveyard_fingerprint(const repo_ref& repo);
/// Of the folders whose facts can be said. It shows files that came, went or were replaced, but
/// not one that was changed in place.
fingerprint folders_fingerprint(const repo_ref& repo);

/// The fact and note files that are new, changed or gone since the index saw them.
strings outdated_files(const repo_ref& repo, const database& index);

/// Whether no tombstone or removal has come, gone or expired since the index judged its facts.
bool knows_graveyard(const repo_ref& repo, const database& index);

}  // namespace gitmem::storage::inline index
