#include "storage/state/kept_sessions.hpp"

#include "storage/os/files.hpp"
#include "storage/state/repo_state.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::storage::inline state {
namespace {

constexpr auto exclusions = ".git/info/exclude";
constexpr std::string_view exclusion =
    "\n# gitmem: until sync.sessions is share\n/sessions/**/*.jsonl\n";

}  // namespace

result<void> follow_session_setting(const repo_ref& repo) {
  const bool keeps = has_origin(repo) && !settings_of_repo(repo.root).shares_sessions();
  if (keeps == keeps_sessions_out(repo.root))
    return {};
  const auto file = repo.root / exclusions;
  GITMEM_TRY(auto lines, read_file_or_empty(file));
  return replace_file(file, keeps ? lines.append(exclusion) : replace_all(lines, exclusion, ""));
}

bool keeps_sessions_out(const fs::path& root) {
  return contains(read_file(root / exclusions).value_or(""), exclusion);
}

}  // namespace gitmem::storage::inline state
