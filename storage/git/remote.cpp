#include "storage/git/remote.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include "config/sync_settings.hpp"
#include "storage/git/git_locks.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/process.hpp"

namespace gitmem::storage::inline git {
namespace {

constexpr auto network_lock = "local/sync/network.lock";
constexpr std::size_t longest_quotation_of_git = 400;

result<program_result> call_git(const repo_ref& repo, environment env, const strings& arguments,
                                std::chrono::seconds timeout, std::string input = {}) {
  // The folder is named, so that git never falls back on a repository around the home.
  strings command{"git", "--git-dir=" + (repo.root / ".git").string()};
  for (const auto* setting : {"protocol.ext.allow=never", "transfer.fsckObjects=true", "gc.auto=0",
                              "maintenance.auto=false", "core.fsync=committed"})
    command.insert(command.end(), {"-c", setting});
  command.insert(command.end(), arguments.begin(), arguments.end());
  env.variables["GIT_TERMINAL_PROMPT"] = "0";
  env.variables["LC_ALL"] = "C";
  program_call call{std::move(command), repo.root, std::move(env), std::move(input), timeout};
  // A terminal may have to ask for a key's passphrase. Without one git gets a session of its own:
  // a timeout then ends its ssh too, and our being killed leaves no lock in a remote on this disk.
  if (::isatty(STDERR_FILENO) != 1)
    call.is_cancelled = [] { return false; };
  auto ran = run_program(call);
  if (!ran && ran.error().code == errc::not_found)
    return fail(errc::not_found, "this needs the `git` program; install it, or put it on PATH");
  return ran;
}

/// Git's reason, without its hints and its stock advice.
std::string words_of_git(const program_result& ran) {
  static const RE2 filler{R"(\s*(hint:.*|To .*|Done|Please make sure .*|and the repository .*|)"
                          R"(error: failed to push some refs.*|)\s*)"};
  static const RE2 label{R"(^(fatal|error|remote): *)"};
  const auto said = ran.err + '\n' + ran.out;
  strings reasons;
  for (const auto line : lines_of(said))
    if (std::string reason{line}; !RE2::FullMatch(reason, filler)) {
      RE2::Replace(&reason, label, "");
      add_once(reasons, trim(reason, " ."));
    }
  return shorten(without_credentials(one_line(join(reasons, "; "))), longest_quotation_of_git);
}

error trouble_with(const std::string& url, const program_result& ran) {
  static const RE2 moved_on{R"(\[rejected\]|cannot lock ref|failed to update ref|incorrect old )"};
  static const RE2 denied{
      R"((?i)authentication failed|permission (to \S+ )?denied|access denied|returned error: 40[13])"
      R"(|could not read (username|password)|host key verification|repository ('.*' )?not found)"};
  static const RE2 declined{R"(\[remote rejected\]|fsck error|transport '.*' not allowed)"};
  const auto said = ran.err + ran.out;
  const auto words = words_of_git(ran);
  if (RE2::PartialMatch(said, moved_on))
    return {errc::conflict, format("{} has changed in the meantime ({}); try again", url, words)};
  if (RE2::PartialMatch(said, denied))
    return {errc::refused, format("{0} does not let you in ({1}); see that `git ls-remote {0}` "
                                  "works without asking for a password",
                                  url, words)};
  if (RE2::PartialMatch(said, declined))
    return {errc::refused, format("the transfer with {} was refused ({})", url, words)};
  return {errc::io, format("cannot reach {} ({})", url, words)};
}

}  // namespace

result<std::string> run_git(const repo_ref& repo, const environment& env, const strings& arguments,
                            std::string input) {
  GITMEM_TRY(auto ran, call_git(repo, env, arguments, std::chrono::minutes{10}, std::move(input)));
  if (ran.exit_code != 0)
    return fail(errc::io, "git failed in {}: {}", repo.root.string(), words_of_git(ran));
  return std::move(ran.out);
}

std::string origin_of(const repo_ref& repo, const environment& env) {
  return std::string{
      trim(run_git(repo, env, {"config", "--local", "remote.origin.url"}).value_or(""))};
}

result<void> check_remote_url(std::string_view url) {
  if (url.empty() || url.starts_with('-') || url.starts_with("ext::") || url.starts_with("fd::") ||
      url != one_line(url))
    return fail(errc::invalid, "'{}' is no URL or path of a git repository", one_line(url));
  return {};
}

result<void> set_origin(const repo_ref& repo, const environment& env, const std::string& url) {
  GITMEM_CHECK(check_remote_url(url));
  GITMEM_TRY(const auto lock, lock_file(repo.root / network_lock));
  GITMEM_CHECK(remove_stale_locks(repo.root, git_locks::of_remotes));
  const auto before = origin_of(repo, env);
  if (before == url)
    return {};
  // This drops the old remote's branches, which say what has been pushed.
  if (!before.empty())
    GITMEM_CHECK(run_git(repo, env, {"remote", "remove", "origin"}));
  GITMEM_CHECK(run_git(repo, env, {"remote", "add", "origin", url}));
  return {};
}

std::string without_credentials(std::string_view text) {
  static const RE2 in_web_url{R"((?i)(https?://)[^/\s]*@)"};
  static const RE2 password{R"((://[^/\s:@]*):[^/\s]*@)"};
  std::string shown{text};
  RE2::GlobalReplace(&shown, in_web_url, R"(\1)");
  RE2::GlobalReplace(&shown, password, R"(\1@)");
  return shown;
}

remote::remote(repo_ref repo, const workspace& where, std::string address)
    : repo_{std::move(repo)},
      env_{where.env},
      address_{std::move(address)},
      timeout_{std::max(1, where.settings.of<config::sync_settings>().timeout_seconds)} {}

result<std::string> remote::head_of(std::string_view branch) const {
  const auto ref = format("refs/heads/{}", branch);
  GITMEM_TRY(const auto listed, run({"ls-remote", "--", address_, ref}));
  for (const auto line : lines_of(listed))
    if (const auto fields = split(line); fields.size() == 2 && fields[1] == ref)
      return std::string{fields[0]};
  return std::string{};
}

result<std::string> remote::fetch(std::string_view branch) const {
  const auto tracking = format("refs/remotes/origin/{}", branch);
  const auto fetched = run({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--",
                            address_, format("+refs/heads/{}:{}", branch, tracking)});
  if (!fetched && !contains(fetched.error().message, "couldn't find remote ref"))
    return fail(fetched.error());
  GITMEM_TRY(const auto head, run_git(repo_, env_,
                                      fetched ? strings{"rev-parse", "--verify", tracking}
                                              : strings{"update-ref", "-d", tracking}));
  return std::string{trim(head)};
}

result<void> remote::push(std::string_view commit, std::string_view branch,
                          const std::optional<std::string>& replacing) const {
  const auto ref = format("refs/heads/{}", branch);
  strings arguments{"push", "--porcelain", "--no-follow-tags"};
  if (replacing)
    arguments.push_back(format("--force-with-lease={}:{}", ref, *replacing));
  arguments.insert(arguments.end(), {"--", address_, format("{}:{}", commit, ref)});
  GITMEM_CHECK(run(arguments));
  return {};
}

result<std::string> remote::run(const strings& arguments) const {
  // Two fetches at once would trip over each other's locks.
  GITMEM_TRY(const auto lock, lock_file(repo_.root / network_lock, 2 * timeout_));
  GITMEM_CHECK(remove_stale_locks(repo_.root, git_locks::of_remotes));
  auto ran = call_git(repo_, env_, arguments, timeout_);
  if (ran && ran->exit_code == 0)
    return std::move(ran->out);
  const auto url = without_credentials(address_ == "origin" ? origin_of(repo_, env_) : address_);
  if (!ran && ran.error().code == errc::timeout)
    return fail(errc::timeout, "{} took more than {} s (sync.timeout_seconds)", url,
                timeout_.count());
  return fail(ran ? trouble_with(url, *ran) : ran.error());
}

}  // namespace gitmem::storage::inline git
