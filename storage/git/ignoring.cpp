#include "storage/git/ignoring.hpp"

#include "storage/os/process.hpp"

namespace gitmem::storage::inline git {
namespace {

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

}  // namespace gitmem::storage::inline git
