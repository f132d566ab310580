#pragma once

#include <functional>
#include <map>

#include "messages/model/changeset.hpp"
#include "storage/git/git.hpp"

/// Makes a write of several files survive a crash.
namespace gitmem::storage::inline repo {

using payload = std::variant<std::string, staged_file>;

/// What one file is to become.
struct file_change {
  std::optional<file_stamp> before;  ///< As it was when the change was worked out.
  bool keeps_content = false;        ///< The pieces go after what the file holds.
  bool removes = false;
  std::vector<payload> pieces;
};
using file_changes = std::map<std::string, file_change>;

/// Changes several files and commits them, all or none, even if the process dies. Its user must
/// hold the repo's write lock.
///
/// The new files are written to the journal's folder first, and then a plan that lists them. Only
/// then are they renamed into place, with a link to each old file kept, and committed. Without a
/// plan nothing has happened; with one, `recover` can go either way.
///
/// A long session grows in place instead, and is undone by cutting it back. It is committed only
/// when it has doubled, since git stores each version whole.
class journal {
 public:
  /// Called after each step that leaves something on disk, so that a test can stop there.
  using observer = std::function<void()>;

  journal(const repo_ref& repo, git_repo git, observer after_step = {});

  /// Returns the commit, or nothing if no tracked file changed. On failure the files are as before.
  result<std::string> apply(const file_changes& changes, const std::string& message,
                            const merge_parent& merged = {});
  /// Finishes what a dead writer began or, if a person has edited its files since, undoes it.
  result<void> recover();

 private:
  struct entry {
    std::string path;
    std::optional<file_stamp> before;
    std::optional<file_stamp> after;  ///< Nothing for a removal.
    bool grows_in_place = false;      ///< Then `after` is the stamp of the lines to add.

    bool is_committed() const;
  };
  struct plan {
    std::string message;
    merge_parent merged;
    std::vector<entry> entries;

    strings paths_to_commit() const;
    std::string encode() const;
    static result<plan> decode(std::string_view text);
  };

  result<plan> prepare(const file_changes& changes, plan steps);
  result<std::string> finish(const plan& steps);
  result<void> undo(const plan& steps);
  result<void> grow(const entry& step, const fs::path& lines);
  bool is_pending(const plan& steps, std::size_t n) const;
  result<void> move(const fs::path& from, const fs::path& to);
  void clear();
  void stepped() const;

  fs::path new_file(std::size_t n) const { return folder_ / format("{}.new", n); }
  fs::path old_file(std::size_t n) const { return folder_ / format("{}.old", n); }

  fs::path root_;
  fs::path folder_;
  git_repo git_;
  observer after_step_;
};

}  // namespace gitmem::storage::inline repo
