#include "storage/code_index/project_git.hpp"

#include <algorithm>
#include <charconv>

#include "config/paths.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"

namespace gitmem::storage::inline code_index {
namespace {

constexpr auto most_branches = "--count=100";
constexpr std::size_t fields_of_a_commit = 7;
constexpr auto commit_format = "--format=%H%x00%P%x00%aN%x00%at%x00%ct%x00%s%x00%b";

std::int64_t number_in(std::string_view digits, int base = 10) {
  std::int64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return number;
}

timestamp time_in(std::string_view seconds) {
  constexpr std::int64_t year_9999 = 253'370'764'800;
  return timestamp{
      std::chrono::seconds{std::clamp<std::int64_t>(number_in(seconds), 0, year_9999)}};
}

/// From a line of `--raw`: `:MODE MODE OLD NEW STATUS`.
changed_file change_in(std::string_view line, std::string_view path) {
  constexpr std::size_t digits_that_fit = 15;
  constexpr int hexadecimal = 16;
  auto words = split(line);
  words.resize(5);
  const auto how = words[4] == "A"   ? file_change::added
                   : words[4] == "D" ? file_change::deleted
                                     : file_change::modified;
  const auto content = words[how == file_change::deleted ? 2 : 3];
  return {valid_utf8(path), how, number_in(content.substr(0, digits_that_fit), hexadecimal)};
}

std::vector<project_commit> commits_in(std::string_view output) {
  std::vector<project_commit> commits;
  const auto fields = fields_of(output);
  for (std::size_t at = 0; at + 1 < fields.size();) {
    const auto first = trim(fields[at]);
    if (first.starts_with(':') && !commits.empty()) {
      commits.back().files.push_back(change_in(first, fields[at + 1]));
      at += 2;
    } else if (first.empty() || at + fields_of_a_commit > fields.size()) {
      ++at;
    } else {
      commits.push_back({.hash = std::string{first},
                         .author = one_line(fields[at + 2]),
                         .authored = time_in(fields[at + 3]),
                         .committed = time_in(fields[at + 4]),
                         .subject = one_line(fields[at + 5]),
                         .body = printable(trim(fields[at + 6])),
                         .parents = split(fields[at + 1]).size()});
      at += fields_of_a_commit;
    }
  }
  return commits;
}

}  // namespace

std::vector<std::string_view> fields_of(std::string_view output) {
  std::vector<std::string_view> fields;
  while (!output.empty()) {
    fields.push_back(output.substr(0, output.find('\0')));
    output.remove_prefix(std::min(fields.back().size() + 1, output.size()));
  }
  return fields;
}

result<project_git> project_git::open(const fs::path& folder, const environment& env) {
  if (!is_folder(folder))
    return fail(errc::not_found, "{} is no folder",
                folder.empty() ? "the project's checkout" : folder.string());
  project_git git;
  git.folder_ = folder;
  git.env_ = env;
  git.env_.variables.insert({{"GIT_CEILING_DIRECTORIES", std::string{env["HOME"]}},
                             {"GIT_ALLOW_PROTOCOL", "none"},
                             {"GIT_NO_LAZY_FETCH", "1"},
                             {"GIT_LITERAL_PATHSPECS", "1"},
                             {"GIT_OPTIONAL_LOCKS", "0"},
                             {"GIT_TERMINAL_PROMPT", "0"},
                             {"GIT_FLUSH", "0"}});
  const auto told =
      git.run({"rev-parse", "--git-common-dir", "--git-path", "hooks", "--show-prefix"});
  if (!told && contains(told.error().message, "not a git repository"))
    return fail(errc::not_found, "{} is not a git repository, so it has no history to read",
                folder.string());
  GITMEM_CHECK(told);
  auto lines = lines_of(*told);
  lines.resize(3);
  git.git_folder_ = (folder / lines[0]).lexically_normal();
  git.hooks_folder_ = (folder / lines[1]).lexically_normal();
  git.is_subfolder_ = !lines[2].empty();
  const auto shallow = config::read_small_file(git.git_folder_ / "shallow");
  for (const auto hash : split(shallow))
    git.boundary_.emplace(hash);
  return git;
}

void project_git::allow_fetching() {
  env_.variables.erase("GIT_ALLOW_PROTOCOL");
  env_.variables.erase("GIT_NO_LAZY_FETCH");
}

result<std::string> project_git::run(strings arguments, std::string input) const {
  const auto command = arguments.front();
  arguments.insert(arguments.begin(), {"git", "-c", "core.quotePath=false"});
  GITMEM_TRY(auto ran, run_program({std::move(arguments), folder_, env_, std::move(input),
                                    std::chrono::minutes{10}}));
  if (ran.exit_code != 0)
    return fail(errc::io, "git {} failed in {}: {}", command, folder_.string(),
                shorten(one_line(ran.err), 400));
  return std::move(ran.out);
}

result<std::string> project_git::log(strings arguments, std::string input) const {
  arguments.insert(arguments.begin(), {"log", "--root", "--no-color", "--no-show-signature",
                                       "--no-notes", "--no-renames", "--no-ext-diff",
                                       "--no-textconv", "--encoding=UTF-8", "--relative"});
  return run(std::move(arguments), std::move(input));
}

result<std::vector<tip>> project_git::tips() const {
  std::vector<tip> found;
  const auto add = [&](std::string_view hash, std::string_view branch) {
    if (!trim(hash, "0").empty() && !contains(found, hash, &tip::hash))
      found.push_back({std::string{hash}, one_line(branch)});
  };
  if (const auto head = resolve("HEAD"))
    add(*head, "HEAD");
  GITMEM_TRY(const auto branches, run({"for-each-ref", "--sort=-committerdate", most_branches,
                                       "--format=%(objectname) %(refname:short)", "refs/heads"}));
  for (const auto line : lines_of(branches))
    add(line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1));
  if (is_folder(git_folder_ / "worktrees")) {
    GITMEM_TRY(const auto worktrees, run({"worktree", "list", "--porcelain"}));
    for (const auto line : lines_of(worktrees))
      if (constexpr std::string_view label = "HEAD "; line.starts_with(label))
        add(line.substr(label.size()), "a detached worktree");
  }
  return found;
}

result<std::string> project_git::resolve(std::string_view revision) const {
  const auto hash = run(
      {"rev-parse", "--verify", "--quiet", "--end-of-options", format("{}^{{commit}}", revision)});
  if (!hash || hash->starts_with('^'))
    return fail(errc::not_found, "'{}' names no commit of {}; 'git log --oneline' lists them",
                revision, folder_.string());
  return std::string{trim(*hash)};
}

result<strings> project_git::list(const strings& from, const strings& without,
                                  bool with_parents) const {
  std::string input;
  for (const auto& hash : from)
    input += format("{}\n", hash);
  for (const auto& hash : without)
    input += format("^{}\n", hash);
  strings arguments{"rev-list", "--date-order", "--stdin"};
  if (with_parents)
    arguments.emplace_back("--parents");
  if (is_subfolder_)
    arguments.insert(arguments.end(), {"--", "."});
  GITMEM_TRY(const auto output, run(std::move(arguments), std::move(input)));
  const auto lines = lines_of(output);
  return strings{lines.begin(), lines.end()};
}

result<std::vector<project_commit>> project_git::read(const strings& hashes) const {
  if (hashes.empty())
    return {};
  const auto input = join(hashes, "\n") + '\n';
  // Line counts would need every file's content, and cost ten times as much as this.
  auto output =
      log({"--no-walk=unsorted", "--stdin", "-z", commit_format, "--raw", "--no-abbrev"}, input);
  if (!output)  // A clone without trees still has the messages.
    output = log({"--no-walk=unsorted", "--stdin", "-z", commit_format}, input);
  GITMEM_CHECK(output);
  auto commits = commits_in(*output);
  // Where a shallow history ends, every file looks as if it had just been added.
  for (auto& commit : commits)
    if (boundary_.contains(commit.hash))
      commit.files.clear();
  return commits;
}

result<std::vector<tracked_file>> project_git::tracked_files() const {
  GITMEM_TRY(const auto output, run({"ls-files", "--stage", "-z"}));
  std::vector<tracked_file> files;
  for (const auto entry : fields_of(output)) {
    const auto path = entry.substr(entry.find('\t') + 1);
    const bool is_regular = entry.starts_with("100");
    if (is_regular && (files.empty() || files.back().path != path))
      files.push_back(
          {std::string{path}, std::string{split(entry).at(1)}, entry.starts_with("1007")});
  }
  return files;
}

}  // namespace gitmem::storage::inline code_index
