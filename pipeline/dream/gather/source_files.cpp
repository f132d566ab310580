#include "pipeline/dream/gather/source_files.hpp"

#include "config/limits.hpp"
#include "config/paths.hpp"
#include "storage/os/files.hpp"

namespace gitmem::dream::gather {

result<std::vector<source_file>> read_changed(const fs::path& root, const strings& paths,
                                              watermarks& marks) {
  std::vector<source_file> files;
  for (const auto& path : paths) {
    const auto stamp = storage::stamp_of(root / path);
    // These files are other programs', and one that is too large must not stop every dream.
    if (!stamp || stamp->size > limits::small_file ||
        !marks.advance((root / path).string(), state_of(*stamp)))
      continue;
    GITMEM_TRY(const auto content, storage::read_file_or_empty(root / path));
    files.push_back({path, valid_utf8(without_bom(content)),
                     std::chrono::floor<std::chrono::seconds>(stamp->modified())});
  }
  return files;
}

strings files_under(const fs::path& root, std::string_view folder, std::string_view suffix) {
  auto paths = storage::list_files(root / folder, suffix, storage::depth::recursive);
  for (auto& path : paths)
    path = format("{}/{}", folder, path);
  return paths;
}

}  // namespace gitmem::dream::gather
