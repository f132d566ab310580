#include "storage/state/sync_state.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "config/paths.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline state {

bool has_origin(const repo_ref& repo) {
  return contains(config::read_small_file(repo.root / ".git/config"), R"([remote "origin"])");
}

std::set<std::string, std::less<>> arrived_sessions(const repo_ref& repo) {
  const auto list = config::read_small_file(repo.root / arrived_sessions_file);
  std::set<std::string, std::less<>> ids;
  for (const auto id : lines_of(list))
    ids.emplace(id);
  return ids;
}

sync_state sync_state::read(const repo_ref& repo, const std::string& url) {
  const auto stored = read_json(repo.root / sync_state_file);
  if (stored["url"].text() != url)
    return {url};
  return {url, stored["merged"].text(), stored["held"].texts(), stored["kept"].texts()};
}

std::string sync_state::encode() const {
  return json::object({{"url", url}, {"merged", merged}, {"held", held}, {"kept", kept}}).pretty();
}

std::optional<queued_push> queued_push::read(const repo_ref& repo) {
  constexpr std::int64_t most_counted = 1'000'000;
  for (const auto& record : parse_records(config::read_small_file(repo.root / push_queue_file)))
    if (record["branch"].text() == "main")
      return queued_push{record["queued_at"].time().value_or(timestamp{}),
                         static_cast<int>(std::clamp(record["attempts"].integer().value_or(1),
                                                     std::int64_t{1}, most_counted)),
                         record["last_error"].text()};
  return std::nullopt;
}

std::string queued_push::encode() const {
  return json::object({{"attempts", attempts},
                       {"branch", "main"},
                       {"last_error", last_error},
                       {"queued_at", iso_time(since)},
                       {"set_upstream", false}})
             .dump() +
         '\n';
}

bool is_push_due(const repo_ref& repo, timestamp now) {
  constexpr int most_doublings = 6;
  const auto queued = queued_push::read(repo);
  const auto tried = stamp_of(repo.root / push_queue_file);
  return queued && tried &&
         std::chrono::abs(now - tried->modified()) >=
             std::chrono::minutes{1 << std::min(queued->attempts - 1, most_doublings)};
}

}  // namespace gitmem::storage::inline state
