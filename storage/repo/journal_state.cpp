#include "config/paths.hpp"
#include "storage/os/files.hpp"
#include "storage/repo/journal.hpp"

namespace gitmem::storage::inline repo {

// Apart from the journal, so that asking does not link libgit2.
bool has_pending_journal(const repo_ref& repo) {
  return !list_files(repo.root / config::layout::journal, ".json").empty();
}

std::optional<fs::file_time_type> last_write_to(const repo_ref& repo) {
  std::error_code missing;
  const auto time = fs::last_write_time(repo.root / config::layout::journal, missing);
  return missing ? std::nullopt : std::optional{time};
}

}  // namespace gitmem::storage::inline repo
