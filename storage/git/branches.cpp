#include "storage/git/branches.hpp"

namespace gitmem::storage::inline git {
namespace {

constexpr std::string_view nul{"\0", 1};

}  // namespace

branches::branches(const repo_ref& repo, const workspace& where, git_repo opened)
    : repo_{repo},
      env_{where.env},
      opened_{std::move(opened)},
      origin_{repo, where},
      remote_url_{origin_of(repo, where.env)} {}

result<branches> branches::open(const repo_ref& repo, const workspace& where) {
  GITMEM_TRY(auto opened, git_repo::open(repo.root));
  return branches{repo, where, std::move(opened)};
}

result<std::string> branches::git(const strings& arguments) const {
  GITMEM_TRY(auto said, run_git(repo_, env_, arguments));
  if (said.ends_with('\n'))
    said.pop_back();
  return said;
}

std::string branches::user_name() const {
  return one_line(git({"config", "--get", "user.name"}).value_or(""));
}

result<void> branches::fetch() const {
  if (remote_url_.empty())
    return {};
  GITMEM_CHECK(origin_.run({"fetch", "--quiet", "--prune", "--no-tags", "origin",
                            "+refs/heads/*:refs/remotes/origin/*"}));
  return {};
}

result<void> branches::fetch_pull(std::size_t number) const {
  GITMEM_CHECK(origin_.run(
      {"fetch", "--quiet", "--no-tags", "origin", format("refs/pull/{}/head", number)}));
  return {};
}

result<std::map<std::string, branch_tip>> branches::tips() const {
  const std::string folder = remote_url_.empty() ? "refs/heads/" : "refs/remotes/origin/";
  GITMEM_TRY(const auto listed,
             git({"for-each-ref", "--format=%(refname)%00%(objectname)%00%(subject) ", folder}));
  std::map<std::string, branch_tip> found;
  for (const auto line : lines_of(listed))
    if (const auto fields = split(line, nul); fields.size() == 3)
      found.emplace(fields[0].substr(folder.size()),
                    branch_tip{std::string{fields[1]}, one_line(fields[2])});
  return found;
}

std::string branches::resolve(const std::string& revision) const {
  return git({"rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}"})
      .value_or("");
}

std::string branches::fork_point(const std::string& one, const std::string& other) const {
  return git_objects{opened_}.merge_base(one, other);
}

std::string branches::find_commit(const std::string& tip, const std::string& words) const {
  return git({"rev-list", "-1", "--fixed-strings", "--grep=" + words, tip, "--"}).value_or("");
}

result<strings> branches::changed_paths(const std::string& from, const std::string& to) const {
  GITMEM_TRY(const auto listed, git({"diff-tree", "-r", "-z", "--name-only", from, to, "--"}));
  const auto paths = split(listed, nul);
  return strings{paths.begin(), paths.end()};
}

std::string branches::read(const std::string& commit, const std::string& path) const {
  return opened_.committed(path, commit);
}

bool branches::mentions(const std::string& commit, const std::string& text) const {
  return git({"grep", "--quiet", "--fixed-strings", "-e", text, commit, "--", ":!sessions"})
      .has_value();
}

result<std::string> branches::commit(const std::string& base, const std::string& previous,
                                     const file_contents& files, const std::string& message) const {
  git_objects objects{opened_};
  GITMEM_TRY(auto tree, objects.files_of(base));
  for (const auto& [path, content] : files) {
    tree.erase(path);
    if (!content.empty()) {
      GITMEM_TRY(tree[path], objects.write(content));
    }
  }
  GITMEM_TRY(const auto hash, objects.write_tree(tree));
  strings parents;
  add_once(parents, previous);
  if (previous.empty() || !objects.reaches(previous, base))
    parents.push_back(base);
  return objects.write_commit(hash, parents, message);
}

result<void> branches::push(const std::vector<branch_move>& moves) const {
  if (moves.empty())
    return {};
  strings arguments{"push", "--porcelain", "--no-follow-tags", "--atomic", "origin"};
  for (const auto& [branch, from, to] : moves)
    arguments.insert(arguments.end(), {format("--force-with-lease=refs/heads/{}:{}", branch, from),
                                       format("{}:refs/heads/{}", to, branch)});
  GITMEM_CHECK(origin_.run(arguments));
  return {};
}

}  // namespace gitmem::storage::inline git
