#include "storage/checkout/checkout_files.hpp"

#include "storage/os/process.hpp"

namespace gitmem::storage::inline checkout {
namespace {

bool git_affirms(strings command, const fs::path& checkout, environment env) {
  if (checkout.empty())
    return false;
  // A repository of dotfiles in the home has no say in the projects below it.
  env.variables["GIT_CEILING_DIRECTORIES"] = env["HOME"];
  const auto ran = run_program({std::move(command), checkout, std::move(env)});
  return ran && ran->exit_code == 0;
}

std::string pattern_for(std::string_view path) {
  std::string pattern = "/";
  for (const char c : path) {
    if (std::string_view{"\\*?[ "}.find(c) != std::string_view::npos)
      pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace

bool is_ignored(const std::string& path, const fs::path& checkout, const environment& env) {
  return git_affirms({"git", "check-ignore", "--quiet", "--no-index", "--", path}, checkout, env);
}

bool is_committed(const std::string& path, const fs::path& checkout, const environment& env) {
  return git_affirms({"git", "rev-parse", "--quiet", "--verify", "HEAD:./" + path}, checkout, env);
}

result<void> keep_out_of_git(const fs::path& file, const environment& env) {
  std::error_code unknown;
  const auto real = fs::weakly_canonical(fs::absolute(file, unknown), unknown);
  const auto folder = real.parent_path();
  const auto name = real.filename().string();
  GITMEM_CHECK(make_folders(folder));
  const auto place =
      ask_git({"rev-parse", "--git-path", "info/exclude", "--show-prefix"}, folder, env);
  if (!place || ask_git({"check-ignore", "-q", "./" + name}, folder, env))
    return {};
  if (ask_git({"ls-files", "--error-unmatch", "--", ":(literal)" + name}, folder, env))
    return fail(errc::refused, "git tracks {}, and it would hold private facts; name another file",
                file.string());
  const auto answers = split(*place, "\n");
  const auto exclusions = folder / answers.at(0);
  GITMEM_TRY(auto lines, read_file_or_empty(exclusions));
  if (!lines.empty() && !lines.ends_with('\n'))
    lines += '\n';
  const auto path = format("{}{}", answers.size() > 1 ? answers[1] : "", name);
  return replace_file(exclusions, lines + pattern_for(path) + '\n');
}

}  // namespace gitmem::storage::inline checkout
