#include "storage/git/checkout_files.hpp"

#include "storage/os/process.hpp"

namespace gitmem::storage::inline git {
namespace {

bool git_affirms(strings command, const fs::path& checkout, environment env) {
  if (checkout.empty())
    return false;
  // A repository of dotfiles in the home has no say in the projects below it.
  env.variables["GIT_CEILING_DIRECTORIES"] = env["HOME"];
  const auto ran = run_program({std::move(command), checkout, std::move(env)});
  return ran && ran->exit_code == 0;
}

}  // namespace

bool is_ignored(const std::string& path, const fs::path& checkout, const environment& env) {
  return git_affirms({"git", "check-ignore", "--quiet", "--no-index", "--", path}, checkout, env);
}

bool is_committed(const std::string& path, const fs::path& checkout, const environment& env) {
  return git_affirms({"git", "rev-parse", "--quiet", "--verify", "HEAD:./" + path}, checkout, env);
}

}  // namespace gitmem::storage::inline git
