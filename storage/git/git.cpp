#include "storage/git/git.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <thread>

#include "storage/git/git_handles.hpp"
#include "storage/git/git_objects.hpp"
#include "storage/os/files.hpp"
#include "storage/state/kept_sessions.hpp"

// Debian's libgit2 parses the system's certificates when it starts, which takes 20 ms. Only the
// user's `git` talks to remotes, so this stands in for the function of Mbed TLS that it calls.
extern "C" int mbedtls_x509_crt_parse_file(void* /*chain*/, const char* /*path*/) {
  return 0;
}

namespace gitmem::storage::inline git {
namespace {

/// Git would store only the link, and other machines would get none of its facts.
result<void> stage_linked(git_index* index, const std::string& path, const fs::path& link) {
  GITMEM_TRY(const auto content, read_file(link));
  const git_index_entry entry{.mode = GIT_FILEMODE_BLOB, .path = path.c_str()};
  return checked(git_index_add_from_buffer(index, &entry, content.data(), content.size()),
                 "stage " + path);
}

result<void> stage(git_repository* repo, git_index* index, const std::string& path) {
  const auto file = fs::path{git_repository_workdir(repo)} / path;
  if (!stamp_of(file))
    return checked(git_index_remove_bypath(index, path.c_str()), "unstage " + path);
  if (std::error_code gone; fs::is_symlink(file, gone))
    return stage_linked(index, path, file);
  return checked(git_index_add_bypath(index, path.c_str()), "stage " + path);
}

/// To git, a file that lies behind a link has changed its type or is gone, whatever it holds.
bool is_unchanged_behind_link(git_repository* repo, const git_status_entry& entry) {
  if (entry.status != GIT_STATUS_WT_TYPECHANGE && entry.status != GIT_STATUS_WT_DELETED)
    return false;
  const auto& staged = entry.index_to_workdir->old_file;
  const auto content = read_file(fs::path{git_repository_workdir(repo)} / staged.path);
  git_oid id;
  return content && git_odb_hash(&id, content->data(), content->size(), GIT_OBJECT_BLOB) == 0 &&
         git_oid_equal(&id, &staged.id) != 0;
}

/// A user's global settings must not reach a memory repo where they would stop its commits: libgit2
/// reads no split index, nor before 1.8 one without a hash, and refuses files over their line ends.
void pin_settings(git_repository* repo) {
  handle<git_config, git_config_free> all;
  handle<git_config, git_config_free> own;
  if (git_repository_config(all.out(), repo) != 0 ||
      git_config_open_level(own.out(), all.get(), GIT_CONFIG_LEVEL_LOCAL) != 0)
    return;
  for (const auto* key : {"core.splitIndex", "index.skipHash", "core.autocrlf", "core.safecrlf"})
    if (int value = 0; git_config_get_bool(&value, own.get(), key) == GIT_ENOTFOUND)
      git_config_set_bool(all.get(), key, 0);
}

/// A person's `git status`, or their editor's, holds the lock for a moment.
result<void> write_index(git_index* index) {
  using namespace std::chrono_literals;
  int status = git_index_write(index);
  for (auto pause = 5ms; status == GIT_ELOCKED && pause < 2s; pause *= 2) {
    std::this_thread::sleep_for(pause);
    status = git_index_write(index);
  }
  if (status == GIT_ELOCKED)
    return fail(errc::io, "git has locked the repo; if no git is running there, delete {}.lock",
                git_index_path(index));
  return checked(status, "write its index");
}

/// What must be on disk before a branch points to the commit. libgit2 can only sync one by one.
std::vector<fs::path> files_of_commit(git_repository* repo, const git_oid& commit,
                                      const git_tree* tree, const strings& changed) {
  const fs::path git_folder = git_repository_path(repo);
  std::set<fs::path> files{git_folder / "index"};
  const auto add_object = [&](const git_oid* id) {
    const std::string_view hash = git_oid_tostr_s(id);
    files.insert(git_folder / "objects" / hash.substr(0, 2) / hash.substr(2));
  };
  add_object(&commit);
  add_object(git_tree_id(tree));
  for (const auto& file : changed)
    for (fs::path path = file; !path.empty(); path = path.parent_path())
      if (entry_handle entry; git_tree_entry_bypath(entry.out(), tree, path.c_str()) == 0)
        add_object(git_tree_entry_id(entry.get()));
  return {files.begin(), files.end()};
}

/// Fails if somebody else has committed since `parent`.
result<void> advance_head(git_repository* repo, const std::string& parent, const git_oid& commit,
                          std::string_view subject) {
  reference_handle head;
  GITMEM_CHECK(checked(git_reference_lookup(head.out(), repo, "HEAD"), "read HEAD"));
  const char* branch = git_reference_symbolic_target(head.get());
  const char* moving = branch != nullptr ? branch : "HEAD";
  git_oid expected;
  const bool has_parent = !parent.empty() && git_oid_fromstr(&expected, parent.c_str()) == 0;
  reference_handle moved;
  GITMEM_CHECK(checked(git_reference_create_matching(moved.out(), repo, moving, &commit, 1,
                                                     has_parent ? &expected : nullptr,
                                                     format("commit: {}", subject).c_str()),
                       "commit"));
  // The commit stands by now, so a failure here must not undo its files.
  static_cast<void>(sync_files({fs::path{git_repository_path(repo)} / moving}));
  return {};
}

/// An editor's swap file or a `.env` that was left in the repo is not for gitmem to commit.
bool may_be_memory(const fs::path& file) {
  return !file.filename().native().starts_with('.') &&
         contains(strings{".md", ".json", ".jsonl", ".gz"}, lower(file.extension().native()));
}

/// The parents of the next commit.
strings parents_after(const std::string& head, const merge_parent& merged) {
  strings parents;
  add_once(parents, merged.drops_ours ? "" : head);
  add_once(parents, merged.theirs);
  return parents;
}

bool has_tree(git_repository* repo, const std::string& commit, const git_oid& tree) {
  object_handle found;
  return git_revparse_single(found.out(), repo, (commit + "^{tree}").c_str()) == 0 &&
         git_oid_equal(git_object_id(found.get()), &tree) != 0;
}

}  // namespace

bool is_machine_local(std::string_view path) {
  const bool directly_in_meta = path.starts_with("meta/") && path.rfind('/') == 4;
  const bool is_state = path.ends_with(".json") || contains(path, ".sqlite") ||
                        path.ends_with(".lock") ||
                        (path.ends_with(".jsonl") && !path.ends_with("/tombstones.jsonl") &&
                         !path.ends_with("/processing.jsonl"));
  return path.starts_with("local/") || path == ".umx.json" || (directly_in_meta && is_state);
}

void start_libgit2() {
  static std::once_flag started;
  std::call_once(started, [] {
    git_libgit2_init();
    // By default a tree over 4 KB is not cached, and is unpacked again for each of its files.
    constexpr std::size_t cache = 16 << 20;
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, cache);
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, static_cast<ssize_t>(cache));
  });
}

git_repo::git_repo(git_repository* handle) : handle_{handle, git_repository_free} {}

result<git_repo> git_repo::open(const fs::path& root) {
  start_libgit2();
  git_repository* opened = nullptr;
  GITMEM_CHECK(checked(
      git_repository_open_ext(&opened, root.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr),
      "open " + root.string()));
  return git_repo{opened};
}

result<git_repo> git_repo::create(const fs::path& root) {
  start_libgit2();
  git_repository_init_options options{.version = GIT_REPOSITORY_INIT_OPTIONS_VERSION,
                                      .flags = GIT_REPOSITORY_INIT_MKPATH,
                                      .initial_head = "main"};
  git_repository* created = nullptr;
  GITMEM_CHECK(checked(git_repository_init_ext(&created, root.c_str(), &options),
                       "create " + root.string()));
  return git_repo{created};
}

result<std::string> git_repo::commit(const strings& paths, std::string_view message,
                                     merge_parent merged) {
  if (merged.theirs.empty() && std::ranges::all_of(paths, is_machine_local))
    return std::string{};
  auto* repo = handle_.get();
  pin_settings(repo);
  index_handle index;
  GITMEM_CHECK(checked(git_repository_index(index.out(), repo), "open its index"));
  GITMEM_CHECK(checked(git_index_read(index.get(), 0), "read its index"));
  const auto is_kept_out = [&](const std::string& path) {
    return is_live_session(path) && merged.theirs.empty() &&
           git_index_get_bypath(index.get(), path.c_str(), 0) == nullptr &&
           keeps_sessions_out(git_repository_workdir(repo));
  };
  for (const auto& path : paths)
    if (!is_machine_local(path) && !is_kept_out(path))
      GITMEM_CHECK(stage(repo, index.get(), path));
  git_oid tree_id;
  GITMEM_CHECK(checked(git_index_write_tree(&tree_id, index.get()), "write a tree"));
  GITMEM_CHECK(write_index(index.get()));

  const git_objects objects{*this};
  const auto last = head();
  // Recovery may come here a second time, when the merge has been committed.
  if (objects.reaches(last, merged.theirs))
    merged = {};
  if (merged.theirs.empty() && !last.empty() && has_tree(repo, last, tree_id))
    return std::string{};
  const bool fast_forwards = !merged.theirs.empty() && has_tree(repo, merged.theirs, tree_id) &&
                             (merged.drops_ours || objects.reaches(merged.theirs, last));
  const std::string tree_hash = git_oid_tostr_s(&tree_id);
  GITMEM_TRY(auto made,
             fast_forwards ? merged.theirs
                           : objects.write_commit(tree_hash, parents_after(last, merged), message));
  git_oid commit_id;
  GITMEM_CHECK(checked(git_oid_fromstr(&commit_id, made.c_str()), "commit"));
  tree_handle tree;
  GITMEM_CHECK(checked(git_tree_lookup(tree.out(), repo, &tree_id), "read a tree"));
  GITMEM_CHECK(sync_files(files_of_commit(repo, commit_id, tree.get(), paths)));
  GITMEM_CHECK(advance_head(repo, last, commit_id, message.substr(0, message.find('\n'))));
  return made;
}

result<strings> git_repo::changed_paths() const {
  const git_status_options options{
      .version = GIT_STATUS_OPTIONS_VERSION,
      .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS};
  status_handle status;
  GITMEM_CHECK(checked(git_status_list_new(status.out(), handle_.get(), &options), "list changes"));
  strings paths;
  for (std::size_t n = 0; n < git_status_list_entrycount(status.get()); ++n) {
    const auto* entry = git_status_byindex(status.get(), n);
    const auto* change =
        entry->index_to_workdir != nullptr ? entry->index_to_workdir : entry->head_to_index;
    const bool is_stray =
        entry->status == GIT_STATUS_WT_NEW && !may_be_memory(change->new_file.path);
    if (!is_stray && !is_machine_local(change->new_file.path) &&
        !is_unchanged_behind_link(handle_.get(), *entry))
      paths.emplace_back(change->new_file.path);
  }
  return paths;
}

std::string git_repo::committed(const std::string& path, const std::string& commit) const {
  object_handle object;
  if (git_revparse_single(object.out(), handle_.get(), (commit + ':' + path).c_str()) != 0 ||
      git_object_type(object.get()) != GIT_OBJECT_BLOB)
    return "";
  const auto* blob = reinterpret_cast<const git_blob*>(object.get());
  return {static_cast<const char*>(git_blob_rawcontent(blob)), git_blob_rawsize(blob)};
}

bool git_repo::tracks(const std::string& path) const {
  object_handle tree;
  entry_handle entry;
  return git_revparse_single(tree.out(), handle_.get(), "HEAD^{tree}") == 0 &&
         git_tree_entry_bypath(entry.out(), reinterpret_cast<const git_tree*>(tree.get()),
                               path.c_str()) == 0;
}

bool git_repo::is_settled_on(std::string_view branch) const {
  reference_handle current;
  return git_repository_state(handle_.get()) == GIT_REPOSITORY_STATE_NONE &&
         git_repository_head(current.out(), handle_.get()) == 0 &&
         git_reference_name(current.get()) == format("refs/heads/{}", branch);
}

std::string git_repo::head() const {
  git_oid id;
  return git_reference_name_to_id(&id, handle_.get(), "HEAD") == 0 ? git_oid_tostr_s(&id) : "";
}

result<void> git_repo::switch_to(const std::string& branch) const {
  auto* repo = handle_.get();
  const auto wanted = "refs/heads/" + branch;
  reference_handle left;
  GITMEM_CHECK(checked(git_repository_head(left.out(), repo), "read HEAD"));
  reference_handle made;
  GITMEM_CHECK(checked(git_reference_create(made.out(), repo, wanted.c_str(),
                                            git_reference_target(left.get()), 1, "gitmem: switch"),
                       "make the branch " + branch));
  GITMEM_CHECK(checked(git_repository_set_head(repo, wanted.c_str()), "switch to " + branch));
  if (contains(strings{"HEAD", "refs/heads/main", wanted}, git_reference_name(left.get())))
    return {};
  return checked(git_reference_delete(left.get()), "delete a branch");
}

result<void> git_repo::move_branch(const std::string& branch, const std::string& from,
                                   const std::string& to) const {
  auto* repo = handle_.get();
  const auto ref = "refs/heads/" + branch;
  git_oid id;
  const std::string found =
      git_reference_name_to_id(&id, repo, ref.c_str()) == 0 ? git_oid_tostr_s(&id) : "";
  if (found != from)
    return fail(errc::conflict, "the branch {} has moved on", branch);
  if (to == from)
    return {};
  if (to.empty())
    return checked(git_reference_remove(repo, ref.c_str()), "delete the branch " + branch);
  GITMEM_CHECK(checked(git_oid_fromstr(&id, to.c_str()), "read the commit " + to));
  reference_handle moved;
  return checked(git_reference_create(moved.out(), repo, ref.c_str(), &id, 1, "gitmem: propose"),
                 "move the branch " + branch);
}

std::string blob_hash(const fs::path& file) {
  start_libgit2();
  git_oid id;
  const bool hashed = stamp_of(file) && git_odb_hashfile(&id, file.c_str(), GIT_OBJECT_BLOB) == 0;
  return hashed ? git_oid_tostr_s(&id) : "";
}

}  // namespace gitmem::storage::inline git
