#include "storage/git/history.hpp"

#include <algorithm>
#include <map>

#include "storage/git/git.hpp"
#include "storage/git/git_handles.hpp"
#include "storage/git/packing.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline git {
namespace {

constexpr std::string_view remote_refs = "refs/remotes/";

using repository_handle = handle<git_repository, git_repository_free>;
using revwalk_handle = handle<git_revwalk, git_revwalk_free>;

struct named_ref {
  std::string name;
  git_oid target{};
  std::optional<git_oid> commit;  ///< What the target is, or what it tags.

  bool is_remote() const { return name.starts_with(remote_refs); }
};

bool is_same_object(const git_oid& one, const git_oid& other) {
  return git_oid_equal(&one, &other) != 0;
}

/// The same content may be filtered differently under another path.
std::string version_key(const git_oid& id, std::string_view path = {}) {
  return std::string{std::begin(id.id), std::end(id.id)}.append(path);
}

std::string_view bytes_of(const blob_handle& blob) {
  return {static_cast<const char*>(git_blob_rawcontent(blob.get())), git_blob_rawsize(blob.get())};
}

result<void> open_repository(repository_handle& opened, const repo_ref& repo) {
  start_libgit2();
  return checked(git_repository_open_ext(opened.out(), repo.root.c_str(),
                                         GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr),
                 "open " + repo.root.string());
}

/// Without symbolic ones, and with `HEAD` if it is on no branch.
result<std::vector<named_ref>> direct_refs(git_repository* repo) {
  git_strarray listed{};
  GITMEM_CHECK(checked(git_reference_list(&listed, repo), "list its refs"));
  strings ref_names{listed.strings, listed.strings + listed.count};
  git_strarray_dispose(&listed);
  ref_names.emplace_back("HEAD");
  std::vector<named_ref> refs;
  for (auto& ref_name : ref_names) {
    reference_handle ref;
    GITMEM_CHECK(
        checked(git_reference_lookup(ref.out(), repo, ref_name.c_str()), "read " + ref_name));
    const auto* target = git_reference_target(ref.get());
    if (target == nullptr)
      continue;
    auto& found = refs.emplace_back(named_ref{std::move(ref_name), *target});
    if (object_handle commit; git_reference_peel(commit.out(), ref.get(), GIT_OBJECT_COMMIT) == 0)
      found.commit = *git_object_id(commit.get());
  }
  return refs;
}

enum class reach { follow, hide, ignore };

/// Parents come before their children. `clean` is left out, with all that came before it.
result<std::vector<git_oid>> commits_within(git_repository* repo,
                                            const std::vector<named_ref>& refs, reach own,
                                            reach remote, std::optional<git_oid> clean) {
  revwalk_handle walk;
  GITMEM_CHECK(checked(git_revwalk_new(walk.out(), repo), "walk its commits"));
  git_revwalk_sorting(walk.get(), GIT_SORT_TOPOLOGICAL | GIT_SORT_REVERSE);
  for (const auto& ref : refs)
    if (const auto how = ref.is_remote() ? remote : own; ref.commit && how != reach::ignore)
      GITMEM_CHECK(checked(
          (how == reach::hide ? git_revwalk_hide : git_revwalk_push)(walk.get(), &*ref.commit),
          "walk " + ref.name));
  if (clean)
    GITMEM_CHECK(checked(git_revwalk_hide(walk.get(), &*clean), "walk its commits"));
  std::vector<git_oid> ids;
  git_oid next;
  int status = 0;
  while ((status = git_revwalk_next(&next, walk.get())) == 0)
    ids.push_back(next);
  GITMEM_CHECK(checked(status == GIT_ITEROVER ? 0 : status, "walk its commits"));
  return ids;
}

result<std::vector<git_oid>> commits_to_read(git_repository* repo, commits which,
                                             std::optional<git_oid> clean = {}) {
  GITMEM_TRY(const auto refs, direct_refs(repo));
  return commits_within(repo, refs, which == commits::all ? reach::follow : reach::ignore,
                        reach::follow, clean);
}

/// Filters commits, and remembers what has become of each object.
class commit_rewriter {
 public:
  commit_rewriter(git_repository* repo, const history_filter& filter)
      : repo_{repo}, filter_{filter} {}

  /// Its parents must have been rewritten, or be meant to stay.
  result<void> rewrite(const git_oid& id) {
    commit_handle old;
    GITMEM_CHECK(checked(git_commit_lookup(old.out(), repo_, &id), "read a commit"));
    const auto& old_tree = *git_commit_tree_id(old.get());
    GITMEM_TRY(const auto new_tree, filter_tree(old_tree, ""));
    const std::string_view old_message = git_commit_message_raw(old.get());
    const auto message = filter_.message ? filter_.message(old_message) : std::string{old_message};
    bool changes = message != old_message || !is_same_object(*new_tree, old_tree);

    std::vector<commit_handle> owned(git_commit_parentcount(old.get()));
    std::vector<const git_commit*> parents;
    for (unsigned n = 0; n < owned.size(); ++n) {
      const auto& before = *git_commit_parent_id(old.get(), n);
      const auto after = successor_of(before);
      changes = changes || !is_same_object(before, after);
      GITMEM_CHECK(checked(git_commit_lookup(owned[n].out(), repo_, &after), "read a commit"));
      parents.push_back(owned[n].get());
    }
    if (!changes)
      return {};
    tree_handle tree;
    GITMEM_CHECK(checked(git_tree_lookup(tree.out(), repo_, &*new_tree), "read a tree"));
    return checked(
        git_commit_create(&successors_[version_key(id)], repo_, nullptr,
                          git_commit_author(old.get()), git_commit_committer(old.get()), nullptr,
                          message.c_str(), tree.get(), parents.size(), parents.data()),
        "rewrite a commit");
  }

  git_oid successor_of(const git_oid& commit) const {
    const auto found = successors_.find(version_key(commit));
    return found == successors_.end() ? commit : found->second;
  }

 private:
  using kept = result<std::optional<git_oid>>;

  kept filter_entry(const git_tree_entry* entry, const std::string& path) {
    const auto& id = *git_tree_entry_id(entry);
    const auto type = git_tree_entry_type(entry);
    if (type != GIT_OBJECT_TREE &&
        (type != GIT_OBJECT_BLOB || (filter_.concerns && !filter_.concerns(path))))
      return id;
    auto key = version_key(id, path);
    if (const auto known = versions_.find(key); known != versions_.end())
      return known->second;
    GITMEM_TRY(const auto filtered,
               type == GIT_OBJECT_TREE ? filter_tree(id, path + '/') : filter_blob(id, path));
    return versions_[std::move(key)] = filtered;
  }

  kept filter_blob(git_oid id, const std::string& path) {
    blob_handle blob;
    GITMEM_CHECK(checked(git_blob_lookup(blob.out(), repo_, &id), "read " + path));
    const auto content = filter_.file(path, bytes_of(blob));
    if (!content)
      return std::nullopt;
    if (*content != bytes_of(blob))
      GITMEM_CHECK(
          checked(git_blob_create_from_buffer(&id, repo_, content->data(), content->size()),
                  "write " + path));
    return id;
  }

  /// A folder that has become empty is left out, unless it is the root.
  kept filter_tree(git_oid id, const std::string& folder) {
    tree_handle tree;
    GITMEM_CHECK(checked(git_tree_lookup(tree.out(), repo_, &id), "read a tree"));
    handle<git_treebuilder, git_treebuilder_free> builder;
    for (std::size_t n = 0; n < git_tree_entrycount(tree.get()); ++n) {
      const auto* entry = git_tree_entry_byindex(tree.get(), n);
      const char* file = git_tree_entry_name(entry);
      GITMEM_TRY(const auto after, filter_entry(entry, folder + file));
      if (after && is_same_object(*after, *git_tree_entry_id(entry)))
        continue;
      if (builder.get() == nullptr)
        GITMEM_CHECK(checked(git_treebuilder_new(builder.out(), repo_, tree.get()), "copy a tree"));
      GITMEM_CHECK(checked(after ? git_treebuilder_insert(nullptr, builder.get(), file, &*after,
                                                          git_tree_entry_filemode(entry))
                                 : git_treebuilder_remove(builder.get(), file),
                           "rewrite a tree"));
    }
    if (builder.get() == nullptr)
      return id;
    if (!folder.empty() && git_treebuilder_entrycount(builder.get()) == 0)
      return std::nullopt;
    GITMEM_CHECK(checked(git_treebuilder_write(&id, builder.get()), "write a tree"));
    return id;
  }

  git_repository* repo_;
  const history_filter& filter_;
  std::map<std::string, std::optional<git_oid>> versions_;
  std::map<std::string, git_oid> successors_;
};

/// Shows each version once. A filter that changes nothing writes nothing.
result<void> visit_versions(git_repository* repo, const std::vector<git_oid>& ids,
                            const std::function<bool(std::string_view)>& wanted,
                            const std::function<void(std::string_view, std::string_view)>& visit) {
  const history_filter looking{.file =
                                   [&](std::string_view path, std::string_view content) {
                                     visit(path, content);
                                     return std::optional{std::string{content}};
                                   },
                               .concerns = wanted};
  commit_rewriter reader{repo, looking};
  for (const auto& id : ids)
    GITMEM_CHECK(reader.rewrite(id));
  return {};
}

result<bool> would_change_any(git_repository* repo, const std::vector<git_oid>& ids,
                              const history_filter& filter) {
  bool changes = false;
  GITMEM_CHECK(visit_versions(repo, ids, filter.concerns, [&](auto path, auto content) {
    changes = changes || filter.file(path, content) != content;
  }));
  return changes;
}

result<void> open_tree_of(tree_handle& tree, git_repository* repo, const git_oid& commit_id) {
  commit_handle commit;
  GITMEM_CHECK(checked(git_commit_lookup(commit.out(), repo, &commit_id), "read a commit"));
  return checked(git_commit_tree(tree.out(), commit.get()), "read a tree");
}

/// Filters the files as they are now, so that a person's uncommitted edits stay.
result<strings> follow_in_work_tree(git_repository* repo, const git_oid& old_head,
                                    const git_oid& new_head, const history_filter& filter) {
  tree_handle before;
  tree_handle after;
  GITMEM_CHECK(open_tree_of(before, repo, old_head));
  GITMEM_CHECK(open_tree_of(after, repo, new_head));
  handle<git_diff, git_diff_free> diff;
  GITMEM_CHECK(checked(git_diff_tree_to_tree(diff.out(), repo, before.get(), after.get(), nullptr),
                       "compare two trees"));
  strings paths;
  for (std::size_t n = 0; n < git_diff_num_deltas(diff.get()); ++n) {
    const auto& path = paths.emplace_back(git_diff_get_delta(diff.get(), n)->old_file.path);
    const auto file = fs::path{git_repository_workdir(repo)} / path;
    if (!stamp_of(file) || is_machine_local(path))
      continue;
    GITMEM_TRY(const auto content, read_file(file));
    if (const auto filtered = filter.file(path, content))
      GITMEM_CHECK(replace_file(file, *filtered));
    else if (std::error_code refused; !fs::remove(file, refused))
      return system_failure("remove", file);
  }
  index_handle index;
  GITMEM_CHECK(checked(git_repository_index(index.out(), repo), "open its index"));
  GITMEM_CHECK(checked(git_index_read_tree(index.get(), after.get()), "reset its index"));
  GITMEM_CHECK(checked(git_index_write(index.get()), "write its index"));
  return paths;
}

/// The last commit before the filter's time, if the filter would not change it either.
std::optional<git_oid> last_clean_commit(git_repository* repo, const history_filter& filter) {
  git_oid id;
  if (filter.since == timestamp{} || git_reference_name_to_id(&id, repo, "HEAD") != 0)
    return std::nullopt;
  for (;;) {
    commit_handle commit;
    if (git_commit_lookup(commit.out(), repo, &id) != 0)
      return std::nullopt;
    if (std::chrono::seconds{git_commit_time(commit.get())} < filter.since.time_since_epoch())
      break;
    if (git_commit_parentcount(commit.get()) == 0)
      return std::nullopt;
    id = *git_commit_parent_id(commit.get(), 0);
  }
  return would_change_any(repo, {id}, filter).value_or(true) ? std::nullopt : std::optional{id};
}

/// The refs as they are to be. A tag whose commit changes loses its annotation.
std::vector<named_ref> moved_refs(std::vector<named_ref> refs, const commit_rewriter& rewriter,
                                  const history_filter& filter) {
  std::erase_if(refs, [&](const named_ref& ref) { return filter.pushed_too && ref.is_remote(); });
  for (auto& ref : refs)
    if (ref.commit && !is_same_object(*ref.commit, rewriter.successor_of(*ref.commit)))
      ref.commit = ref.target = rewriter.successor_of(*ref.commit);
  return refs;
}

result<void> move_refs(git_repository* repo, const std::vector<named_ref>& before,
                       const std::vector<named_ref>& after) {
  std::vector<fs::path> written;
  for (const auto& old : before) {
    const auto moved = std::ranges::find(after, old.name, &named_ref::name);
    reference_handle ref;
    if (moved == after.end())
      GITMEM_CHECK(checked(git_reference_remove(repo, old.name.c_str()), "remove " + old.name));
    else if (!is_same_object(moved->target, old.target))
      GITMEM_CHECK(checked(git_reference_create_matching(ref.out(), repo, old.name.c_str(),
                                                         &moved->target, 1, &old.target, nullptr),
                           "move " + old.name));
    written.push_back(fs::path{git_repository_path(repo)} / old.name);
  }
  return sync_files(written);
}

result<void> drop_records_of_commits(const fs::path& git_folder) {
  for (const auto* record : {"logs", "ORIG_HEAD", "FETCH_HEAD", "COMMIT_EDITMSG"})
    if (std::error_code refused; fs::remove_all(git_folder / record, refused), refused)
      return fail(errc::io, "cannot remove {}: {}", (git_folder / record).string(),
                  refused.message());
  return {};
}

}  // namespace

result<void> visit_history(
    const repo_ref& repo, commits which, const std::function<bool(std::string_view path)>& wanted,
    const std::function<void(std::string_view path, std::string_view content)>& visit) {
  repository_handle git;
  GITMEM_CHECK(open_repository(git, repo));
  GITMEM_TRY(const auto ids, commits_to_read(git.get(), which));
  return visit_versions(git.get(), ids, wanted, visit);
}

result<bool> would_change(const repo_ref& repo, commits which, const history_filter& filter) {
  repository_handle git;
  GITMEM_CHECK(open_repository(git, repo));
  GITMEM_TRY(const auto ids,
             commits_to_read(git.get(), which, last_clean_commit(git.get(), filter)));
  return would_change_any(git.get(), ids, filter);
}

result<strings> tracked_remotes(const repo_ref& repo) {
  repository_handle git;
  GITMEM_CHECK(open_repository(git, repo));
  GITMEM_TRY(const auto refs, direct_refs(git.get()));
  strings remotes;
  for (const auto& ref : refs)
    if (ref.is_remote())
      add_once(remotes, split(ref.name, "/").at(2));
  return remotes;
}

result<strings> rewrite_history(const repo_ref& repo, const history_filter& filter) {
  repository_handle opened;
  GITMEM_CHECK(open_repository(opened, repo));
  auto* git = opened.get();
  GITMEM_TRY(const auto refs, direct_refs(git));
  if (git_repository_state(git) != GIT_REPOSITORY_STATE_NONE ||
      contains(refs, "refs/stash", &named_ref::name))
    return fail(errc::refused,
                "the history of {} is still as it was, since git has a merge, a rebase or a stash "
                "there; finish or drop that, and run this again",
                repo.root.string());
  git_oid head;
  if (git_reference_name_to_id(&head, git, "HEAD") != 0)
    return strings{};

  GITMEM_TRY(const auto packing, lock_packing(repo));
  const fs::path git_folder = git_repository_path(git);
  const auto list_objects = [&] {
    return list_files(git_folder / "objects", "", depth::recursive);
  };
  const auto before = list_objects();
  const auto clean = last_clean_commit(git, filter);
  commit_rewriter rewriter{git, filter};
  GITMEM_TRY(const auto ids,
             commits_within(git, refs, reach::follow,
                            filter.pushed_too ? reach::ignore : reach::hide, clean));
  for (const auto& id : ids)
    GITMEM_CHECK(rewriter.rewrite(id));

  const auto objects = list_objects();
  std::vector<fs::path> written;
  for (const auto& file : objects)
    if (!std::ranges::binary_search(before, file))
      written.push_back(git_folder / "objects" / file);
  GITMEM_CHECK(sync_files(written));
  GITMEM_TRY(auto changed, follow_in_work_tree(git, head, rewriter.successor_of(head), filter));
  GITMEM_CHECK(move_refs(git, refs, moved_refs(refs, rewriter, filter)));
  GITMEM_CHECK(drop_records_of_commits(git_folder));
  GITMEM_CHECK(drop_unreachable(repo, objects, clean ? filter.since : timestamp{}));
  return changed;
}

}  // namespace gitmem::storage::inline git
