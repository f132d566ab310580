#include "storage/state/ledger_clock.hpp"

#include <algorithm>

#include "config/paths.hpp"
#include "storage/codec/records.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::storage::inline state {

result<ledger_clock> ledger_clock::read(const repo_ref& repo) {
  ledger_clock clock;
  const auto note = [&](const std::string& id, timestamp time) {
    if (!id.empty())
      clock.latest_[id] = std::max(clock.latest_[id], time);
  };
  for (const auto* ledger : {config::layout::removals, config::layout::local_removals}) {
    GITMEM_TRY(const auto records, read_records(repo.root / ledger));
    for (const auto& record : records)
      note(record["id"].text(), record["ts"].time().value_or(timestamp{}));
  }
  GITMEM_TRY(const auto tombstones, read_tombstones(repo));
  for (const auto& item : tombstones)
    note(item.fact_id, item.created);
  return clock;
}

timestamp ledger_clock::after_records(const std::string& id, timestamp time) const {
  const auto last = latest_.find(id);
  return last == latest_.end() ? time : std::max(time, last->second + timestamp::duration{1});
}

std::string ledger_clock::in_sequence(std::string_view lines) const {
  std::string dated;
  for (const auto& record : parse_records(lines)) {
    auto members = record.entries();
    for (auto& [key, value] : members)
      if (const auto time = key == "ts" ? parse_time(value.text()) : std::nullopt)
        value = iso_time(after_records(record["id"].text(), *time));
    dated += json::object(members).dump() + '\n';
  }
  return dated;
}

}  // namespace gitmem::storage::inline state
