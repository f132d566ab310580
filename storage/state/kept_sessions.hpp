#pragma once

#include <string_view>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// While a repo has a remote and its sessions are not shared, new ones stay out of its commits. A
/// line in `.git/info/exclude` says so, to gitmem and to a person's own git.
namespace gitmem::storage::inline state {

/// Adds or removes that line, as the settings are now. The caller holds the write lock.
result<void> follow_session_setting(const repo_ref& repo);

bool keeps_sessions_out(const fs::path& root);

/// Not an archive, which holds the sessions of others too.
inline bool is_live_session(std::string_view path) {
  return path.starts_with("sessions/") && path.ends_with(".jsonl");
}

}  // namespace gitmem::storage::inline state
