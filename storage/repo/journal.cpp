#include "storage/repo/journal.hpp"

#include <bit>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/json.hpp"
#include "config/limits.hpp"
#include "config/paths.hpp"
#include "messages/base/names.hpp"
#include "storage/os/files.hpp"
#include "storage/state/kept_sessions.hpp"

namespace gitmem::storage::inline repo {
namespace {

constexpr auto forward_plan = "plan.json";
constexpr auto backward_plan = "undo.json";
constexpr std::uint64_t long_session = std::uint64_t{128} << 10;

json encode_stamp(const std::optional<file_stamp>& stamp) {
  return stamp ? json::array({stamp->size, stamp->modified_ns}) : json{};
}

std::optional<file_stamp> decode_stamp(const json& value) {
  const auto parts = value.items();
  if (parts.size() != 2)
    return std::nullopt;
  return file_stamp{static_cast<std::uint64_t>(parts[0].integer().value_or(0)),
                    parts[1].integer().value_or(0)};
}

/// Returns the last byte, or a line end for an empty file.
result<char> copy_bytes(const fs::path& from, const descriptor& to, const fs::path& target) {
  GITMEM_TRY(const auto source, open_file(from, O_RDONLY));
  std::array<char, 64 * limits::kb> piece;
  char last = '\n';
  for (ssize_t count = 0; (count = ::read(source.get(), piece.data(), piece.size())) != 0;) {
    if (count < 0)
      return system_failure("read", from);
    const std::string_view bytes{piece.data(), static_cast<std::size_t>(count)};
    GITMEM_CHECK(write_all(to, bytes, target));
    last = bytes.back();
  }
  return last;
}

/// Copies a file of lines, and ends its last line if a person or a crash left that open.
result<void> copy_lines(const fs::path& from, const descriptor& to, const fs::path& target) {
  GITMEM_TRY(const char last, copy_bytes(from, to, target));
  return write_all(to, last == '\n' ? "" : "\n", target);
}

result<void> write_new(const fs::path& path, const fs::path& target, const file_change& change,
                       bool is_whole) {
  GITMEM_TRY(const auto file, open_file(path, O_WRONLY | O_CREAT | O_TRUNC));
  if (struct stat old{}; ::stat(target.c_str(), &old) == 0)
    ::fchmod(file.get(), old.st_mode);
  if (is_whole && change.keeps_content && change.before)
    GITMEM_CHECK(copy_lines(target, file, target));
  for (const auto& piece : change.pieces)
    GITMEM_CHECK(std::visit(
        overloaded{[&](const std::string& bytes) { return write_all(file, bytes, target); },
                   [&](const staged_file& staged) {
                     return copy_bytes(*staged, file, target).map([](char) {});
                   }},
        piece));
  return {};
}

bool may_grow_in_place(const fs::path& root, const std::string& path, const file_change& change) {
  if (!is_live_session(path) || !change.keeps_content || change.pieces.empty() || !change.before ||
      change.before->size < long_session)
    return false;
  // A hard link may be somebody's backup, and an open last line has to be ended.
  const auto file = open_file(root / path, O_RDWR);
  struct stat status{};
  char last = 0;
  return file && ::fstat(file->get(), &status) == 0 && status.st_nlink == 1 &&
         ::pread(file->get(), &last, 1, status.st_size - 1) == 1 && last == '\n';
}

/// How much of the lines the file has after its first bytes; nothing if it has anything else there.
std::optional<std::size_t> part_added(const descriptor& file, std::uint64_t first_bytes,
                                      std::string_view lines) {
  std::string rest(lines.size() + 1, '\0');
  if (std::cmp_less(::lseek(file.get(), 0, SEEK_END), first_bytes) ||
      ::pread(file.get(), rest.data(), rest.size(), static_cast<off_t>(first_bytes)) < 0)
    return std::nullopt;
  // After a loss of power, a file may also have its new length and zeros.
  rest.resize(std::min(rest.size(), rest.find('\0')));
  return lines.starts_with(rest) ? std::optional{rest.size()} : std::nullopt;
}

result<void> cut_back(const fs::path& target, std::uint64_t size, const fs::path& added) {
  const auto file = open_file(target, O_RDWR);
  GITMEM_TRY(const auto lines, read_file(added));
  if (!file || !part_added(*file, size, lines))
    return {};
  if (::ftruncate(file->get(), static_cast<off_t>(size)) != 0)
    return system_failure("write", target);
  return sync_files({target});
}

/// A link that a person made stays, and the file that it points to is written.
fs::path behind_link(const fs::path& path) {
  std::error_code dangling;
  auto real = fs::canonical(path, dangling);
  return dangling ? path : real;
}

/// Keeps the file's stamp, by which the plan knows it.
result<void> move_to_other_disk(const fs::path& from, const fs::path& to) {
  GITMEM_TRY(const auto content, read_file(from));
  GITMEM_CHECK(replace_file(to, content));
  std::error_code ignored;
  fs::last_write_time(to, fs::last_write_time(from, ignored), ignored);
  fs::remove(from, ignored);
  return {};
}

}  // namespace

bool journal::entry::is_committed() const {
  return !grows_in_place ||
         std::bit_width(before->size + after->size) != std::bit_width(before->size);
}

strings journal::plan::paths_to_commit() const {
  strings all;
  for (const auto& each : entries)
    if (each.is_committed())
      all.push_back(each.path);
  return all;
}

std::string journal::plan::encode() const {
  const auto encode_entry = [](const entry& each) {
    return json::array(
        {each.path, encode_stamp(each.before), encode_stamp(each.after), each.grows_in_place});
  };
  return json::object({{"message", message},
                       {"merges", merged.theirs},
                       {"drops_ours", merged.drops_ours},
                       {"files", json::array(entries, encode_entry)}})
      .dump();
}

result<journal::plan> journal::plan::decode(std::string_view text) {
  GITMEM_TRY(const auto stored, json::parse(text));
  plan steps{stored["message"].text(),
             {stored["merges"].text(), stored["drops_ours"].boolean().value_or(false)}};
  for (const auto& file : stored["files"].items())
    if (const auto parts = file.items(); parts.size() >= 3)
      steps.entries.push_back({parts[0].text(), decode_stamp(parts[1]), decode_stamp(parts[2]),
                               parts.back().boolean().value_or(false)});
  return steps;
}

journal::journal(const repo_ref& repo, git_repo git, observer after_step)
    : root_{repo.root},
      folder_{repo.root / config::layout::journal},
      git_{std::move(git)},
      after_step_{std::move(after_step)} {}

result<std::string> journal::apply(const file_changes& changes, const std::string& message,
                                   const merge_parent& merged) {
  const auto steps = prepare(changes, {message, merged});
  if (!steps) {
    clear();
    return fail(steps.error());
  }
  auto commit = finish(*steps);
  // If undoing fails too, its plan stays for the next writer.
  if (commit || undo(*steps))
    clear();
  return commit;
}

result<void> journal::recover() {
  const bool backward = stamp_of(folder_ / backward_plan).has_value();
  const auto steps =
      read_file(folder_ / (backward ? backward_plan : forward_plan)).and_then(plan::decode);
  // Clearing a plan that is only out of reach for now would leave half of its write in place.
  if (!steps && steps.error().code == errc::io)
    return fail(steps.error());
  if (steps && (backward || !finish(*steps)))
    GITMEM_CHECK(undo(*steps));
  clear();
  return {};
}

result<journal::plan> journal::prepare(const file_changes& changes, plan steps) {
  std::vector<fs::path> written;
  for (const auto& [path, change] : changes) {
    const auto& staged = written.emplace_back(new_file(steps.entries.size()));
    const bool in_place = may_grow_in_place(root_, path, change);
    if (!change.removes && !change.pieces.empty())
      GITMEM_CHECK(write_new(staged, root_ / path, change, !in_place));
    // A change without pieces commits the file as a person left it.
    const bool untouched = !change.removes && change.pieces.empty();
    steps.entries.push_back(
        {path, change.before, untouched ? change.before : stamp_of(staged), in_place});
    stepped();
  }
  GITMEM_CHECK(sync_files(written));
  GITMEM_CHECK(replace_file(folder_ / forward_plan, steps.encode()));
  stepped();
  return steps;
}

bool journal::is_pending(const plan& steps, std::size_t n) const {
  const auto& [path, before, after, grows_in_place] = steps.entries[n];
  return after ? stamp_of(new_file(n)).has_value() : before && !stamp_of(old_file(n));
}

result<std::string> journal::finish(const plan& steps) {
  for (std::size_t n = 0; n < steps.entries.size(); ++n) {
    if (!is_pending(steps, n))
      continue;
    const auto& [path, before, after, grows_in_place] = steps.entries[n];
    if (grows_in_place) {
      GITMEM_CHECK(grow(steps.entries[n], new_file(n)));
      continue;
    }
    const auto target = after ? behind_link(root_ / path) : root_ / path;
    if (stamp_of(target) != before)
      return fail(errc::conflict, "{} was edited during the write", target.string());
    // Where a file system has no hard links, the write goes on and cannot be undone.
    std::error_code no_link;
    if (before && after)
      fs::create_hard_link(target, old_file(n), no_link);
    GITMEM_CHECK(after ? move(new_file(n), target) : move(target, old_file(n)));
  }
  auto commit = git_.commit(steps.paths_to_commit(), steps.message, steps.merged);
  stepped();
  return commit;
}

result<void> journal::undo(const plan& steps) {
  if (stamp_of(folder_ / forward_plan))
    GITMEM_CHECK(move(folder_ / forward_plan, folder_ / backward_plan));
  for (std::size_t n = 0; n < steps.entries.size(); ++n) {
    const auto& [path, before, after, grows_in_place] = steps.entries[n];
    const auto target = behind_link(root_ / path);
    if (grows_in_place)
      GITMEM_CHECK(cut_back(target, before->size, new_file(n)));
    if (is_pending(steps, n) || stamp_of(target) != after)
      continue;
    if (stamp_of(old_file(n)))
      GITMEM_CHECK(move(old_file(n), target));
    else if (!before && after)
      GITMEM_CHECK(move(target, new_file(n)));
  }
  // Git's index may have taken the new files in before the commit failed.
  GITMEM_CHECK(
      git_.commit(steps.paths_to_commit(), "umx: restore files after an interrupted write"));
  return {};
}

result<void> journal::grow(const entry& step, const fs::path& lines) {
  const auto target = root_ / step.path;
  GITMEM_TRY(const auto file, open_file(target, O_RDWR));
  GITMEM_TRY(const auto content, read_file(lines));
  const auto present = part_added(file, step.before->size, content);
  if (!present)
    return fail(errc::conflict, "{} was edited during the write", target.string());
  ::lseek(file.get(), static_cast<off_t>(step.before->size + *present), SEEK_SET);
  GITMEM_CHECK(write_all(file, std::string_view{content}.substr(*present), target));
  stepped();
  return sync_files({target});
}

result<void> journal::move(const fs::path& from, const fs::path& to) {
  GITMEM_CHECK(make_folders(to.parent_path()));
  if (::rename(from.c_str(), to.c_str()) != 0) {
    if (errno != EXDEV)
      return system_failure("write", to);
    GITMEM_CHECK(move_to_other_disk(from, to));
  }
  stepped();
  return {};
}

void journal::clear() {
  for (const auto* first : {forward_plan, backward_plan})
    ::unlink((folder_ / first).c_str());
  for (const auto& name : list_files(folder_, "")) {
    stepped();
    ::unlink((folder_ / name).c_str());
  }
}

void journal::stepped() const {
  if (after_step_)
    after_step_();
}

}  // namespace gitmem::storage::inline repo
