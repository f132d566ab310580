#include "storage/os/files.hpp"

#include <algorithm>
#include <cerrno>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "storage/os/system.hpp"

namespace gitmem::storage::inline os {
namespace {

/// Calls `visit(name, is_folder)` for each entry. A link to a folder counts as neither kind, so
/// that no walk can loop.
void for_each_entry(const fs::path& folder, auto visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream{::opendir(folder.c_str()), ::closedir};
  while (const auto* entry = stream ? ::readdir(stream.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..")
      continue;
    if (entry->d_type == DT_DIR || (entry->d_type == DT_UNKNOWN && is_folder(folder / name)))
      visit(name, true);
    else if (entry->d_type == DT_REG || stamp_of(folder / name))
      visit(name, false);
  }
}

void collect_files(const fs::path& folder, const std::string& prefix, std::string_view suffix,
                   depth how, strings& found) {
  for_each_entry(folder, [&](std::string_view name, bool is_folder) {
    if (!is_folder && lower(tail_bytes(name, suffix.size())) == lower(suffix))
      found.push_back(prefix + std::string{name});
    else if (is_folder && how == depth::recursive)
      collect_files(folder / name, format("{}{}/", prefix, name), suffix, how, found);
  });
}

result<void> publish(const fs::path& draft, const fs::path& target, std::string_view content) {
  GITMEM_TRY(const auto file, open_file(draft, O_WRONLY | O_CREAT | O_EXCL));
  if (struct stat old{};
      ::stat(target.c_str(), &old) == 0 && ::fchmod(file.get(), old.st_mode) != 0)
    return system_failure("keep the mode of", target);
  GITMEM_CHECK(write_all(file, content, target));
  if (!system::finish_flush(file) || ::rename(draft.c_str(), target.c_str()) != 0)
    return system_failure("write", target);
  return {};
}

std::string_view next_step_after(int error_number) {
  switch (error_number) {
    case ENOSPC:
    case EDQUOT:
      return "; make room on that disk";
    case EROFS:
      return "; run this where it can be written, such as outside a sandbox";
    case EACCES:
      return "; check its owner and mode, and its folder's";
    default:
      return "";
  }
}

}  // namespace

descriptor::~descriptor() {
  if (number_ >= 0)
    ::close(number_);
}

tl::unexpected<error> system_failure(std::string_view verb, const fs::path& path) {
  const int number = errno;
  return fail(number == ENOENT || number == ENOTDIR ? errc::not_found : errc::io,
              "cannot {} {}: {}{}", verb, path.string(), std::generic_category().message(number),
              next_step_after(number));
}

result<descriptor> open_file(const fs::path& path, int flags) {
  const auto attempt = [&] { return descriptor{::open(path.c_str(), flags | O_CLOEXEC, 0666)}; };
  auto file = attempt();
  if (!file && errno == ENOENT && (flags & O_CREAT) != 0) {
    GITMEM_CHECK(make_folders(path.parent_path()));
    file = attempt();
  }
  if (!file)
    return system_failure("open", path);
  return file;
}

result<void> write_all(const descriptor& file, std::string_view bytes, const fs::path& path) {
  while (!bytes.empty()) {
    const auto written = ::write(file.get(), bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(written));
    else if (errno != EINTR)
      return system_failure("write", path);
  }
  return {};
}

result<std::string> read_all(int file, const fs::path& path, std::size_t limit) {
  struct stat status{};
  const auto expected = ::fstat(file, &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
  std::string content;
  for (std::size_t filled = 0; std::max(filled, expected) <= limit;) {
    if (filled == content.size())
      content.resize(std::min(std::max({expected + 1, filled * 2, 4 * limits::kb}), limit + 1));
    const auto count = ::read(file, content.data() + filled, content.size() - filled);
    if (count > 0) {
      filled += static_cast<std::size_t>(count);
    } else if (count == 0) {
      content.resize(filled);
      return content;
    } else if (errno != EINTR) {
      return system_failure("read", path);
    }
  }
  return fail(errc::invalid, "{} is larger than the limit of {}", path.string(),
              limit < limits::mb ? format("{} KB", limit >> 10) : format("{} MB", limit >> 20));
}

result<std::string> read_file(const fs::path& path, std::size_t limit) {
  GITMEM_TRY(const auto file, open_file(path, O_RDONLY));
  return read_all(file.get(), path, limit);
}

result<std::string> read_file(const fs::path& path) {
  return read_file(path, limits::whole_file);
}

result<std::string> read_start(const fs::path& path, std::size_t bytes) {
  GITMEM_TRY(const auto file, open_file(path, O_RDONLY | O_NONBLOCK));
  std::string start(bytes, '\0');
  const auto count = ::pread(file.get(), start.data(), bytes, 0);
  if (count < 0)
    return system_failure("read", path);
  start.resize(static_cast<std::size_t>(count));
  return start;
}

result<std::string> read_file_or_empty(const fs::path& path) {
  auto content = read_file(path);
  return !content && content.error().code == errc::not_found ? "" : std::move(content);
}

result<void> replace_file(const fs::path& path, std::string_view content) {
  std::error_code problem;
  const auto resolved = fs::weakly_canonical(path, problem);
  const auto& target = problem ? path : resolved;
  const auto draft = target.parent_path() / format(".{}.tmp", new_id());
  auto published = publish(draft, target, content);
  if (!published)
    ::unlink(draft.c_str());
  return published;
}

result<void> append_to_file(const fs::path& path, std::string_view content) {
  GITMEM_TRY(const auto file, open_file(path, O_WRONLY | O_CREAT | O_APPEND));
  return write_all(file, content, path);
}

result<void> make_folders(const fs::path& path) {
  std::error_code problem;
  fs::create_directories(path, problem);
  if (problem)
    return fail(errc::io, "cannot create {}: {}", path.string(), problem.message());
  return {};
}

std::optional<file_stamp> stamp_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return std::nullopt;
  const auto modified = config::modification_time(status);
  return file_stamp{static_cast<std::uint64_t>(status.st_size),
                    (modified.tv_sec * 1'000'000'000) + modified.tv_nsec};
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

strings list_files(const fs::path& folder, std::string_view suffix, depth how) {
  strings found;
  collect_files(folder, "", suffix, how, found);
  std::ranges::sort(found);
  return found;
}

strings list_folders(const fs::path& folder) {
  strings found;
  for_each_entry(folder, [&](std::string_view name, bool is_folder) {
    if (is_folder)
      found.emplace_back(name);
  });
  std::ranges::sort(found);
  return found;
}

result<void> sync_files(const std::vector<fs::path>& paths) {
  // With all of them under way, the file system commits its own journal once and not for each.
  const fs::path* last = nullptr;
  for (const auto& path : paths)
    if (const auto file = open_file(path, O_RDONLY)) {
      system::start_flush(*file);
      last = &path;
    }
  for (const auto& path : paths)
    if (const auto file = open_file(path, O_RDONLY);
        file && !system::finish_flush(*file, &path == last))
      return system_failure("write", path);
  return {};
}

}  // namespace gitmem::storage::inline os
