#pragma once

#include <map>

#include "storage/git/git.hpp"

/// Reads and makes a repo's blobs, trees and commits.
namespace gitmem::storage::inline git {

/// A file as a commit has it.
struct stored_file {
  std::string blob;
  unsigned mode = plain;

  static constexpr unsigned plain = 0100644;
  /// Neither a symlink nor a submodule.
  bool is_regular() const { return (mode & 0170000U) == 0100000U; }
  bool operator==(const stored_file&) const = default;
};
/// By path.
using file_tree = std::map<std::string, stored_file, std::less<>>;

/// Contents by their hashes.
class blob_store {
 public:
  virtual ~blob_store() = default;

  /// Refuses one that is larger than any file of memory.
  virtual result<std::string> read(const std::string& blob) const = 0;
  virtual result<stored_file> write(std::string_view content) = 0;
};

/// A memory repo's commits and their files. It adds objects, but moves no ref and leaves the work
/// tree alone, so it needs no lock. An empty commit id is the commit before all others.
class git_objects : public blob_store {
 public:
  explicit git_objects(const git_repo& repo) : handle_{repo.handle_} {}

  result<std::string> read(const std::string& blob) const override;
  result<stored_file> write(std::string_view content) override;

  result<file_tree> files_of(const std::string& commit) const;
  /// Returns the tree's hash.
  result<std::string> write_tree(const file_tree& files) const;
  /// Signs it, if the settings ask for that.
  result<std::string> write_commit(const std::string& tree, const strings& parents,
                                   std::string_view message) const;

  /// Whether `ancestor` is the commit, or part of its history.
  bool reaches(const std::string& commit, const std::string& ancestor) const;
  /// Empty for histories that began apart.
  std::string merge_base(const std::string& one, const std::string& other) const;
  /// The history of `tip` that `known` lacks, newest first.
  result<strings> commits_after(const std::string& known, const std::string& tip) const;

 private:
  std::shared_ptr<git_repository> handle_;
};

/// Git's merge of three texts. Where both sides changed one passage, it gives all three versions.
struct text_hunk {
  std::string base;
  std::string ours;
  std::string theirs;  ///< Equal to `ours` where the sides agree.
};
result<std::vector<text_hunk>> merge_hunks(std::string_view base, std::string_view ours,
                                           std::string_view theirs);

}  // namespace gitmem::storage::inline git
