#include "storage/state/backup_ids.hpp"

#include "messages/base/id.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline state {

bool lists_backup(const fs::path& list, std::string_view id) {
  const auto ids = read_file(list).value_or("");
  return !id.empty() && contains(lines_of(ids), id);
}

std::string next_backup_id(const fs::path& list, const std::string& earlier) {
  auto id = new_id();
  return append_to_file(list, id + '\n') || earlier.empty() ? id : earlier;
}

}  // namespace gitmem::storage::inline state
