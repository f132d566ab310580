#include "frontends/daemon/dispatcher.hpp"

#include <future>

#include "frontends/engine_client/connection.hpp"
#include "frontends/engine_client/interruption.hpp"

namespace gitmem::daemon {
namespace {

using namespace std::chrono_literals;

constexpr auto interruption_check = 50ms;
/// A daemon acknowledges a call at once. One that does not has been stopped or hangs.
constexpr auto longest_silence = 3s;

/// Nothing if there is no daemon, or it went before it had answered.
std::optional<result<any_report>> run_in_daemon(const job& work, const progress_sink& report) {
  auto line = engine_client::connection::open(config::home::of(work.env), work, longest_silence);
  for (bool acknowledged = false; line;) {
    if (engine_client::interruption::happened())
      return fail(errc::cancelled,
                  "cancelled; the daemon still finishes a write that it has in hand");
    const auto received = line->receive(acknowledged ? interruption_check : longest_silence);
    if (!received || (!*received && !acknowledged))
      break;
    if (!*received || !std::exchange(acknowledged, true))
      continue;
    if (const auto* step = std::get_if<progress>(&**received))
      report(*step);
    else if (const auto* finished = std::get_if<any_report>(&**received))
      return *finished;
    else if (const auto* cause = std::get_if<error>(&**received))
      return cause->code == errc::cancelled ? std::nullopt
                                            : std::optional{result<any_report>{fail(*cause)}};
  }
  return std::nullopt;
}

}  // namespace

result<any_report> dispatcher::run(const job& work, const progress_sink& report) {
  const engine_client::interruption guard;
  if (engine_client::daemon_allowed(work.env))
    if (auto outcome = run_in_daemon(work, report))
      return std::move(*outcome);
  return run_here(work, report);
}

result<any_report> dispatcher::run_here(const job& work, const progress_sink& report) {
  std::call_once(started_, [this] { engine_ = std::make_unique<actors::engine>(); });
  const auto promise = std::make_shared<std::promise<result<any_report>>>();
  auto outcome = promise->get_future();
  engine_->post(work, report, [promise](const auto& ended) { promise->set_value(ended); });
  while (outcome.wait_for(interruption_check) != std::future_status::ready)
    if (engine_client::interruption::happened())
      engine_->cancel(work.id);
  return outcome.get();
}

}  // namespace gitmem::daemon
