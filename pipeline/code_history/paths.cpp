#include "pipeline/code_history/paths.hpp"

#include <deque>

#include <fnmatch.h>
#include <re2/re2.h>

#include "config/embedded.hpp"

namespace gitmem::code_history {

bool matches_glob(std::string_view glob, const std::string& path) {
  if (glob.starts_with("./"))
    glob.remove_prefix(1);
  const bool at_any_depth =
      glob.starts_with("**/") || !contains(glob.substr(0, glob.size() - 1), "/");
  glob.remove_prefix(glob.starts_with("**/") ? 3 : 0);
  auto pattern = replace_all(trim(glob, "/"), "**/", "*");
  if (glob.ends_with('/'))
    pattern += "/*";
  for (std::size_t from = 0;;) {
    if (::fnmatch(pattern.c_str(), path.c_str() + from, FNM_LEADING_DIR) == 0)
      return true;
    from = path.find('/', from) + 1;
    if (from == 0 || !at_any_depth)
      return false;
  }
}

bool is_of_kind(const std::string& path, path_kind kind) {
  // Every file of every commit is asked about, so each kind's globs become one pattern.
  static const auto patterns = [] {
    std::deque<RE2> made;
    for (const auto each : all_of<path_kind>()) {
      strings globs;
      for (const auto line : config::embedded_lines("history/paths.txt"))
        for (const auto glob : line.starts_with(name(each)) ? split(line.substr(line.find(' ')))
                                                            : std::vector<std::string_view>{})
          globs.push_back(format(
              "{}{}{}", glob.starts_with('/') ? "^" : "(?:^|/)",
              replace_all(replace_all(glob.substr(glob.starts_with('/') ? 1 : 0), ".", "\\."), "*",
                          "[^/]*"),
              glob.ends_with('/') ? "" : "$"));
      made.emplace_back(join(globs, "|"), RE2::Latin1);
    }
    return made;
  }();
  return RE2::PartialMatch(kind == path_kind::credentials ? lower(path) : path,
                           patterns[static_cast<std::size_t>(kind)]);
}

result<std::string> path_in_checkout(std::string_view typed, const workspace& where) {
  std::error_code unreadable;
  const auto whole = (where.cwd / typed).lexically_normal();
  const auto path =
      config::path_within(fs::weakly_canonical(whole.parent_path(), unreadable) / whole.filename(),
                          where.project.checkout);
  if (!path)
    return fail(errc::invalid, "{} lies outside the project at {}", typed,
                where.project.checkout.string());
  return std::string{*path == "." ? "" : trim(path->native(), "/")};
}

bool lies_in(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

}  // namespace gitmem::code_history
