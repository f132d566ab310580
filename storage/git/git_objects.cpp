#include "storage/git/git_objects.hpp"

#include <algorithm>

#include "config/limits.hpp"
#include "messages/base/time.hpp"
#include "storage/git/git_handles.hpp"
#include "storage/git/signing.hpp"

namespace gitmem::storage::inline git {
namespace {

/// All zeros, which names no object, if the text is no hash.
git_oid oid_from(const std::string& hash) {
  git_oid id{};
  return hash.size() == GIT_OID_HEXSZ && git_oid_fromstr(&id, hash.c_str()) == 0 ? id : git_oid{};
}

result<void> look_up(commit_handle& found, git_repository* repo, const std::string& hash) {
  const auto id = oid_from(hash);
  return checked(git_commit_lookup(found.out(), repo, &id), "read the commit " + hash);
}

struct tree_listing {
  file_tree files;
  std::size_t entries = 0;

  static int add(const char* folder, const git_tree_entry* entry, void* listing) {
    auto& self = *static_cast<tree_listing*>(listing);
    if (git_tree_entry_type(entry) != GIT_OBJECT_TREE)
      self.files.emplace(std::string{folder} + git_tree_entry_name(entry),
                         stored_file{git_oid_tostr_s(git_tree_entry_id(entry)),
                                     static_cast<unsigned>(git_tree_entry_filemode(entry))});
    return ++self.entries > limits::synced_files ? GIT_EUSER : 0;
  }
};

git_merge_file_input merge_input(std::string_view text) {
  return {.version = GIT_MERGE_FILE_INPUT_VERSION, .ptr = text.data(), .size = text.size()};
}

}  // namespace

result<std::string> git_objects::read(const std::string& blob) const {
  const auto id = oid_from(blob);
  handle<git_odb, git_odb_free> objects;
  GITMEM_CHECK(checked(git_repository_odb(objects.out(), handle_.get()), "open its objects"));
  std::size_t size = 0;
  git_object_t type = GIT_OBJECT_INVALID;
  GITMEM_CHECK(checked(git_odb_read_header(&size, &type, objects.get(), &id), "read " + blob));
  if (size > limits::synced_file)
    return fail(errc::refused, "a file of {} MB is more than the {} MB that can be synced",
                size >> 20, limits::synced_file >> 20);
  blob_handle found;
  GITMEM_CHECK(checked(git_blob_lookup(found.out(), handle_.get(), &id), "read " + blob));
  return std::string{static_cast<const char*>(git_blob_rawcontent(found.get())), size};
}

result<stored_file> git_objects::write(std::string_view content) {
  git_oid id;
  GITMEM_CHECK(checked(
      git_blob_create_from_buffer(&id, handle_.get(), content.data(), content.size()), "store"));
  return stored_file{git_oid_tostr_s(&id)};
}

result<file_tree> git_objects::files_of(const std::string& commit) const {
  if (commit.empty())
    return file_tree{};
  commit_handle found;
  GITMEM_CHECK(look_up(found, handle_.get(), commit));
  tree_handle tree;
  GITMEM_CHECK(checked(git_commit_tree(tree.out(), found.get()), "read a tree"));
  tree_listing listing;
  const int status = git_tree_walk(tree.get(), GIT_TREEWALK_PRE, tree_listing::add, &listing);
  if (listing.entries > limits::synced_files)
    return fail(errc::refused, "commit {} has more than {} files", commit, limits::synced_files);
  GITMEM_CHECK(checked(status, "read a tree"));
  return std::move(listing.files);
}

result<std::string> git_objects::write_tree(const file_tree& files) const {
  index_handle index;
  GITMEM_CHECK(checked(git_index_new(index.out()), "make an index"));
  for (const auto& [path, file] : files) {
    const git_index_entry entry{.mode = file.mode, .id = oid_from(file.blob), .path = path.c_str()};
    GITMEM_CHECK(checked(git_index_add(index.get(), &entry), "stage " + path));
  }
  git_oid id;
  GITMEM_CHECK(checked(git_index_write_tree_to(&id, index.get(), handle_.get()), "write a tree"));
  return git_oid_tostr_s(&id);
}

result<std::string> git_objects::write_commit(const std::string& tree, const strings& parents,
                                              std::string_view message) const {
  auto* repo = handle_.get();
  signature_handle author;
  if (git_signature_default(author.out(), repo) != 0)
    GITMEM_CHECK(checked(git_signature_now(author.out(), "gitmem", "gitmem@localhost"), "sign"));
  author.get()->when.time = now().time_since_epoch() / std::chrono::seconds{1};
  const auto text = format("{}\n", message);
  GITMEM_TRY(auto signed_commit,
             sign_commit(fs::path{git_repository_workdir(repo)}.parent_path(),
                         {tree, parents, text, author.get()->name, author.get()->email}));
  if (!signed_commit.empty())
    return signed_commit;

  tree_handle files;
  const auto tree_id = oid_from(tree);
  GITMEM_CHECK(checked(git_tree_lookup(files.out(), repo, &tree_id), "read a tree"));
  std::vector<commit_handle> held(parents.size());
  std::vector<const git_commit*> before;
  for (std::size_t n = 0; n < parents.size(); ++n) {
    GITMEM_CHECK(look_up(held[n], repo, parents[n]));
    before.push_back(held[n].get());
  }
  git_oid id;
  GITMEM_CHECK(checked(git_commit_create(&id, repo, nullptr, author.get(), author.get(), nullptr,
                                         text.c_str(), files.get(), before.size(), before.data()),
                       "commit"));
  return git_oid_tostr_s(&id);
}

bool git_objects::reaches(const std::string& commit, const std::string& ancestor) const {
  return ancestor.empty() || commit == ancestor || merge_base(commit, ancestor) == ancestor;
}

std::string git_objects::merge_base(const std::string& one, const std::string& other) const {
  const auto ours = oid_from(one);
  const auto theirs = oid_from(other);
  git_oid base;
  return git_merge_base(&base, handle_.get(), &ours, &theirs) == 0 ? git_oid_tostr_s(&base) : "";
}

result<strings> git_objects::commits_after(const std::string& known, const std::string& tip) const {
  handle<git_revwalk, git_revwalk_free> walk;
  GITMEM_CHECK(checked(git_revwalk_new(walk.out(), handle_.get()), "walk its commits"));
  git_revwalk_sorting(walk.get(), GIT_SORT_TOPOLOGICAL);
  auto id = oid_from(tip);
  GITMEM_CHECK(checked(git_revwalk_push(walk.get(), &id), "walk its commits"));
  if (id = oid_from(known); !known.empty())
    GITMEM_CHECK(checked(git_revwalk_hide(walk.get(), &id), "walk its commits"));
  strings commits;
  int status = 0;
  while ((status = git_revwalk_next(&id, walk.get())) == 0)
    commits.emplace_back(git_oid_tostr_s(&id));
  if (status != GIT_ITEROVER)
    GITMEM_CHECK(checked(status, "walk its commits"));
  return commits;
}

result<std::vector<text_hunk>> merge_hunks(std::string_view base, std::string_view ours,
                                           std::string_view theirs) {
  // Longer than any rule of equals signs that a text may have itself.
  constexpr unsigned short marker_size = 1000;
  start_libgit2();
  const git_merge_file_options options{.version = GIT_MERGE_FILE_OPTIONS_VERSION,
                                       .flags = GIT_MERGE_FILE_STYLE_DIFF3,
                                       .marker_size = marker_size};
  const std::array inputs{merge_input(base), merge_input(ours), merge_input(theirs)};
  git_merge_file_result merged{};
  GITMEM_CHECK(
      checked(git_merge_file(&merged, inputs.data(), &inputs[1], &inputs[2], &options), "merge"));
  const std::string text = merged.len > 0 ? std::string{merged.ptr, merged.len} : "";
  git_merge_file_result_free(&merged);

  constexpr std::string_view markers = "<|=>";
  constexpr std::array<std::string text_hunk::*, 4> sections{nullptr, &text_hunk::ours,
                                                             &text_hunk::base, &text_hunk::theirs};
  std::vector<text_hunk> hunks(1);
  std::size_t section = 0;
  for (const auto line : lines_of(text)) {
    if (line.size() >= marker_size && line.find_first_not_of(markers[section]) >= marker_size) {
      section = (section + 1) % sections.size();
      if (section <= 1)
        hunks.emplace_back();
    } else if (section == 0) {
      hunks.back().ours.append(line).push_back('\n');
      hunks.back().theirs.append(line).push_back('\n');
    } else {
      (hunks.back().*sections.at(section)).append(line).push_back('\n');
    }
  }
  return hunks;
}

}  // namespace gitmem::storage::inline git
