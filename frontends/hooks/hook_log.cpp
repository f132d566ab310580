#include "frontends/hooks/hook_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "pipeline/redact/redactor.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::hooks {
namespace {

constexpr std::uint64_t largest_log = 256 << 10;
constexpr std::size_t longest_message = 500;

}  // namespace

std::string encode(const hook_failure& failure) {
  return json::object({{"time", iso_time(failure.time)},
                       {"client", failure.client},
                       {"event", failure.event},
                       {"message", failure.message}})
             .dump() +
         '\n';
}

void hook_log::note_call(std::string_view client) const {
  const auto mark = folder() / format("{}.called", client);
  if (::utimensat(AT_FDCWD, mark.c_str(), nullptr, 0) != 0 && storage::is_folder(home_))
    std::ignore = storage::append_to_file(mark, "");
}

std::optional<timestamp> hook_log::last_call(std::string_view client) const {
  const auto stamp = storage::stamp_of(folder() / format("{}.called", client));
  if (!stamp)
    return std::nullopt;
  return stamp->modified();
}

void hook_log::note_failure(hook_failure failure) const {
  if (!storage::is_folder(home_))
    return;
  const auto redact = redact::redactor::for_logs({home_});
  failure.message = shorten(one_line(redact(failure.message)), longest_message);
  const auto file = failures_file();
  if (std::error_code raced; storage::stamp_of(file).value_or(file_stamp{}).size > largest_log)
    fs::rename(file, fs::path{file} += ".old", raced);
  std::ignore = storage::append_to_file(file, encode(failure));
}

std::vector<hook_failure> hook_log::failures() const {
  std::vector<hook_failure> found;
  for (const auto& record : storage::read_records(failures_file()).value_or(std::vector<json>{}))
    found.push_back({record["time"].time().value_or(timestamp{}), record["client"].text(),
                     record["event"].text(), record["message"].text()});
  return found;
}

void hook_log::clear_failures() const {
  std::error_code missing;
  fs::remove(failures_file(), missing);
}

}  // namespace gitmem::hooks
