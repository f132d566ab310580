#include "frontends/daemon/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include "frontends/engine_client/address.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/dream.hpp"
#include "messages/requests/models.hpp"
#include "pipeline/redact/redactor.hpp"

namespace gitmem::daemon {

result<daemon_log> daemon_log::open(const workspace& base) try {
  constexpr std::size_t largest_file = std::size_t{2} << 20;
  constexpr std::size_t older_files = 3;
  auto file = std::make_shared<spdlog::logger>(
      "daemon", std::make_shared<spdlog::sinks::rotating_file_sink_mt>(
                    engine_client::log_path(base.home).string(), largest_file, older_files));
  file->set_pattern("%v");
  file->flush_on(spdlog::level::info);
  return daemon_log{std::move(file), base.home};
} catch (const spdlog::spdlog_ex& cause) {
  return fail(errc::io, "{}", cause.what());
}

std::string daemon_log::write(std::string_view text) const {
  auto line = format("{} {}", iso_time(std::chrono::floor<std::chrono::seconds>(now())),
                     one_line(redact::redactor::for_logs(home_)(text)));
  file_->log(spdlog::level::info, spdlog::string_view_t{line});
  return line;
}

std::string describe_outcome(const result<any_report>& outcome) {
  if (!outcome)
    return "failed: " + outcome.error().message;
  if (const auto* captured = outcome->as<capture_report>())
    return "captured " + counted(captured->sessions.size(), "session");
  if (const auto* all = outcome->as<dream_all_report>())
    return "dreamed in " + counted(all->projects.size(), "project");
  const auto* full = outcome->as<full_dream_report>();
  const auto* dream = full != nullptr ? &full->built_in : outcome->as<dream_report>();
  if (dream == nullptr || !dream->skipped.empty())
    return "";
  std::map<change_kind, std::size_t> counts;
  for (const auto& change : dream->changes)
    ++counts[change.kind];
  auto text = "dreamed " + counted(dream->sessions, "session");
  for (const auto& [kind, count] : counts)
    text += format(", {} {}", count, name(kind));
  return text;
}

}  // namespace gitmem::daemon
