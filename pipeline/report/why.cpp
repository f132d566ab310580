#include "pipeline/report/why.hpp"

#include <algorithm>

#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/trust.hpp"

namespace gitmem::report {

result<explanation> explain(std::string_view id, const storage::memory& memory,
                            const workspace& where) {
  explanation told;
  GITMEM_TRY(told.item, facts::find_readable(id, memory, where));
  const auto& item = told.item;
  told.trust = facts::trust(item, where.settings);
  if (item.anchor)
    told.code = dream::lint::check_code(*item.anchor, where.project.checkout);
  GITMEM_TRY(told.rivals, facts::open_rivals(memory, item));
  GITMEM_TRY(const auto chain, facts::lineage(memory, item));
  const auto own = std::ranges::find(chain, item.id, &fact::id);
  told.earlier = {chain.begin(), own};
  told.later = {own + 1, chain.end()};

  GITMEM_TRY(const auto usage, storage::usage::read(where.repo(item.place.repo)));
  told.use = usage.of(item.id);
  // An edit leaves the evidence with the former wording.
  const auto* learned = &item;
  for (const auto& former : told.earlier)
    if (item.support.empty() && !former.support.empty() && former.from.session == item.from.session)
      learned = &former;
  if (learned->support.empty()) {
    GITMEM_TRY(told.quotations, facts::search_source(item, where.repo()));
  }
  for (const auto& source : learned->support) {
    GITMEM_TRY(told.quotations.emplace_back(), facts::quote(source, *learned, where.repo()));
  }
  return told;
}

}  // namespace gitmem::report
