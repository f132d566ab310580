#pragma once

#include <optional>

#include "messages/base/error.hpp"
#include "messages/model/session.hpp"

/// Where a repo's sessions lie.
namespace gitmem::storage::inline state {

/// Refuses an id that could leave the `sessions` folder or is no file name.
result<void> check_session_id(std::string_view id);
/// `sessions/YYYY/MM/<id>.jsonl`, or `sessions/undated/<id>.jsonl` for an id that has no date.
std::string session_path(std::string_view id);
/// The same, gzipped. Earlier releases put a month's sessions into one archive.
std::string archive_path(std::string_view id);
/// The index of the month that this path of a session or an archive lies in.
std::string archive_index_beside(std::string_view path);

/// Live and archived sessions, sorted by id. A live file wins over an archived copy.
std::vector<session_file> list_sessions(const repo_ref& repo);
std::optional<session_file> find_session(const repo_ref& repo, std::string_view id);

}  // namespace gitmem::storage::inline state
