#include "storage/checkout/worktrees.hpp"

#include "config/locator.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline checkout {

result<void> note_worktree(const workspace& where) {
  const auto place = config::find_checkout(where.project.checkout, where.env["HOME"]);
  if (where.project.checkout.empty() || place.top == place.main || !is_folder(where.home.state()))
    return {};
  const auto file = config::worktree_record(where.home, place.top);
  const auto line = config::encode({.path = place.main,
                                    .birthmark = place.birthmark,
                                    .since = config::birth_of(place.top / ".git")});
  return config::read_small_file(file).ends_with(line) ? result<void>{}
                                                       : append_to_file(file, line);
}

}  // namespace gitmem::storage::inline checkout
