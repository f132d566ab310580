#include "pipeline/edit/restatements.hpp"

#include <algorithm>
#include <set>

#include "pipeline/dream/extract/extract.hpp"
#include "pipeline/facts/sameness.hpp"
#include "storage/sessions/reading.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {

result<std::vector<operation>> bury_restatements(const std::vector<fact>& removed,
                                                 removal_reason reason, const strings& sessions,
                                                 const workspace& where) {
  std::vector<operation> records;
  if (removed.empty())
    return records;
  std::set<std::string> sources{sessions.begin(), sessions.end()};
  std::set<std::string> ids;
  std::set<std::string> meanings;
  for (const auto& item : removed) {
    ids.insert(item.id);
    std::ranges::move(facts::keys_of_meaning(item), std::inserter(meanings, meanings.end()));
    for (const auto& source : item.support)
      sources.insert(source.session);
  }

  const auto repo = where.repo();
  dream::gather::gathered dream{.where = where};
  GITMEM_TRY(dream.rules, facts::read_conventions(repo));
  for (const auto& file : storage::list_sessions(repo)) {
    if (!sources.contains(file.id))
      continue;
    GITMEM_TRY(const auto source, storage::read_session(repo, file));
    GITMEM_TRY(const auto found, dream::extract::extract(source, dream));
    for (const auto& [item, does, is_news] : found.suggestions)
      if (does == dream::extract::effect::asserts &&
          std::ranges::any_of(facts::keys_of_meaning(item),
                              [&](auto& key) { return meanings.contains(key); }) &&
          ids.insert(item.id).second)
        records.emplace_back(append_line{
            is_local(item.place) ? config::layout::local_removals : config::layout::removals,
            storage::encode_removal(item.id, reason, {where.now, where.machine})});
  }
  return records;
}

}  // namespace gitmem::edit
