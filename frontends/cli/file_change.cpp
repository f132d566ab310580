#include "frontends/cli/file_change.hpp"

#include "storage/git/text_diff.hpp"

namespace gitmem::cli {

result<bool> show_file_change(const output& out, const fs::path& file,
                              const setup::rewrite& change) {
  GITMEM_TRY(const auto before, setup::read_external_file(file));
  GITMEM_TRY(const auto after, change(before));
  if (before == after)
    return false;
  GITMEM_TRY(const auto patch, storage::unified_diff(before, after));
  out.line(file.string(), style::bold);
  out.diff(patch);
  return true;
}

}  // namespace gitmem::cli
