#include "storage/git/text_diff.hpp"

#include "storage/git/git.hpp"
#include "storage/git/git_handles.hpp"

namespace gitmem::storage::inline git {

result<std::string> unified_diff(std::string_view before, std::string_view after) {
  start_libgit2();
  handle<git_patch, git_patch_free> patch;
  GITMEM_CHECK(checked(git_patch_from_buffers(patch.out(), before.data(), before.size(), nullptr,
                                              after.data(), after.size(), nullptr, nullptr),
                       "compare two texts"));
  git_buf written{};
  GITMEM_CHECK(checked(git_patch_to_buf(&written, patch.get()), "compare two texts"));
  const std::string whole{written.ptr, written.size};
  git_buf_dispose(&written);
  return whole.substr(std::min(whole.find("@@"), whole.size()));
}

}  // namespace gitmem::storage::inline git
