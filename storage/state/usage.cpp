#include "storage/state/usage.hpp"

#include <set>

#include "storage/codec/records.hpp"

namespace gitmem::storage::inline state {

result<usage> usage::read(const repo_ref& repo) {
  GITMEM_TRY(const auto records, read_records(repo.root / usage_log));
  usage found;
  std::set<std::pair<std::string, std::string>> counted;
  for (const auto& record : records) {
    const auto id = record["id"].text();
    auto& use = found.uses_[id];
    use.sessions += counted.emplace(id, record["session"].text()).second ? 1 : 0;
    use.last = std::max(use.last, record["ts"].time().value_or(timestamp{}));
  }
  return found;
}

fact_use usage::of(std::string_view id) const {
  const auto found = uses_.find(id);
  return found == uses_.end() ? fact_use{} : found->second;
}

}  // namespace gitmem::storage::inline state
