#include "config/checkout.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <utf8proc.h>

#include "config/paths.hpp"
#include "config/system.hpp"
#include "messages/base/format.hpp"
#include "messages/base/text.hpp"

namespace gitmem::config {
namespace {

constexpr std::size_t longest_slug = 80;
constexpr int longest_chain_of_clones = 8;

bool exists_at(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

std::string marker_in(const fs::path& folder) {
  const auto content = read_small_file(folder / project_marker);
  for (const auto line : lines_of(content))
    if (const auto slug = trim(line); !slug.empty() && !slug.starts_with('#'))
      return std::string{slug};
  return "";
}

/// In a worktree or a submodule, `.git` is a file that points to the folder.
fs::path git_folder_of(const fs::path& top) {
  constexpr std::string_view pointer = "gitdir:";
  const auto link = read_small_file(top / ".git");
  return link.starts_with(pointer) ? resolved(top / trim(link.substr(pointer.size())))
                                   : top / ".git";
}

fs::path common_folder_of(const fs::path& git_folder) {
  const auto common = read_small_file(git_folder / "commondir");
  return common.empty() ? git_folder : resolved(git_folder / trim(common));
}

/// The URL of `origin`, or else of the first remote.
std::string remote_url(const fs::path& common_folder) {
  const auto settings = read_small_file(common_folder / "config");
  std::string section;
  std::string first;
  for (const auto raw : lines_of(settings)) {
    const auto line = trim(raw);
    const auto equals = line.find('=');
    if (line.starts_with('['))
      section = lower(line);
    if (!section.starts_with("[remote ") || lower(trim(line.substr(0, equals))) != "url")
      continue;
    const auto url = trim(line.substr(equals + 1), " \t\"");
    if (contains(section, "\"origin\""))
      return std::string{url};
    if (first.empty())
      first = url;
  }
  return first;
}

timestamp time_of(std::int64_t seconds, std::int64_t nanoseconds) {
  return timestamp{std::chrono::seconds{seconds}} +
         std::chrono::floor<timestamp::duration>(std::chrono::nanoseconds{nanoseconds});
}

std::string birthmark_of(const fs::path& folder) {
  const auto birth = file_birth_of(folder);
  return birth ? format("{}-{}.{}", birth->inode, birth->time.tv_sec, birth->time.tv_nsec) : "";
}

/// Follows worktrees and clones of local paths to the checkout that they come from.
void follow_to_main(checkout& found) {
  for (int step = 0; step < longest_chain_of_clones; ++step) {
    const auto git_folder = git_folder_of(found.main);
    const auto common = common_folder_of(git_folder);
    if (common != git_folder)
      found.main = common.filename() == ".git" ? common.parent_path() : common;
    const auto url = replace_all(remote_url(common), "file://", "");
    const bool is_path = url.starts_with('/') || url.starts_with('.');
    auto source = is_path ? resolved(found.main / url) : fs::path{};
    if (source.filename() == ".git")
      source = source.parent_path();
    if (!is_path || !exists_at(source / ".git")) {
      found.birthmark = birthmark_of(common);
      found.remote = normalise_remote(is_path ? source.string() : url);
      return;
    }
    found.main = source;
  }
}

std::string branch_of(const fs::path& top) {
  constexpr std::string_view prefix = "ref: refs/heads/";
  const auto head = read_small_file(git_folder_of(top) / "HEAD");
  // A repository that keeps its references in a reftable has only this stand-in here.
  return head.starts_with(prefix) && !trim(head).ends_with("/.invalid")
             ? std::string{trim(head.substr(prefix.size()))}
             : "";
}

std::string without_accents(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
               static_cast<utf8proc_ssize_t>(text.size()), &mapped,
               static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owned{mapped, std::free};
  return owned ? reinterpret_cast<const char*>(owned.get()) : "";
}

}  // namespace

fs::path resolved(const fs::path& path) {
  std::error_code unreadable;
  const auto real = fs::weakly_canonical(path, unreadable);
  return ((unreadable ? path.lexically_normal() : real) / "").parent_path();
}

timestamp birth_of(const fs::path& path) {
  return birth_in(birthmark_of(path));
}

timestamp last_change_of(const fs::path& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  const auto changed = change_time(status);
  return time_of(changed.tv_sec, changed.tv_nsec);
}

timestamp birth_in(std::string_view birthmark) {
  std::array<std::int64_t, 3> numbers{};
  const auto parts = split(birthmark, "-.");
  for (std::size_t n = 0; n < std::min(parts.size(), numbers.size()); ++n)
    std::from_chars(parts[n].begin(), parts[n].end(), numbers.at(n));
  return time_of(numbers[1], numbers[2]);
}

checkout find_checkout(const fs::path& directory, const fs::path& user_home) {
  checkout found;
  const auto start = resolved(directory);
  for (auto folder = start; folder == start || (folder != user_home && folder.has_relative_path());
       folder = folder.parent_path()) {
    found.marker = marker_in(folder);
    const bool is_repository = exists_at(folder / ".git");
    if (is_repository || !found.marker.empty())
      found.top = found.main = folder;
    if (is_repository) {
      found.branch = branch_of(folder);
      follow_to_main(found);
    }
    if (!found.top.empty() || !folder.has_relative_path())
      break;
  }
  if (found.marker.empty() && found.main != found.top)
    found.marker = marker_in(found.main);
  return found;
}

std::string normalise_remote(std::string_view url) {
  auto rest = lower(trim(url));
  const auto scheme = rest.find("://");
  if (scheme != std::string::npos)
    rest.erase(0, scheme + 3);
  if (const auto at = rest.rfind('@', rest.find('/')); at != std::string::npos)
    rest.erase(0, at + 1);
  // After a scheme the colon starts a port; in scp's form it starts the path.
  if (const auto colon = rest.find(':'); colon < rest.find('/'))
    rest.replace(colon, scheme == std::string::npos ? 1 : rest.find('/') - colon, "/");
  rest = replace_all(rest, "//", "/");
  rest.erase(rest.find_last_not_of('/') + 1);
  return rest.ends_with(".git") ? rest.substr(0, rest.size() - 4) : rest;
}

std::string slug_from(std::string_view name) {
  std::string slug;
  for (const char c : lower(without_accents(name))) {
    const bool kept = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
                      (c == '.' && !slug.ends_with('.'));
    if (kept || !slug.ends_with('-'))
      slug += kept ? c : '-';
  }
  slug = trim(trim(slug, "-._").substr(0, longest_slug), "-._");
  return slug.empty() ? format("project-{:06x}", stable_hash(name) & 0xffffffU) : slug;
}

bool is_valid_slug(std::string_view slug) {
  return !slug.empty() && slug.size() <= 2 * longest_slug && !slug.starts_with('.') &&
         !slug.starts_with('-') && slug == one_line(slug) && !contains(slug, "..") &&
         slug.find_first_of("/\\") == std::string_view::npos;
}

}  // namespace gitmem::config
