#include "pipeline/report/fact_list.hpp"

#include <algorithm>
#include <set>

#include "pipeline/facts/relations.hpp"
#include "pipeline/recall/search.hpp"
#include "storage/index/reader.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::report {
namespace {

using storage::catalog;
using storage::row_id;

constexpr std::size_t most_typed_terms = 32;
constexpr std::size_t most_nearest = 30;
constexpr std::size_t shortest_stem = 3;

struct listed_row : storage::catalog_row {
  const catalog* store = nullptr;
};

/// In a large store, one or two letters start so many words that merging their rows would hold up
/// the typing. There they count only once a third letter or a space follows.
strings terms_typed(const std::string& words, const std::vector<catalog>& stores) {
  constexpr std::size_t large_store = 20'000;
  auto terms = storage::terms_of(words);
  keep_first(terms, most_typed_terms);
  if (!terms.empty() && terms.back().size() < shortest_stem && !words.ends_with(' ') &&
      std::ranges::any_of(stores, [](const catalog& store) {
        return store.count(storage::schema::shelf::active) > large_store;
      }))
    terms.pop_back();
  return terms;
}

/// For each catalog, the rows that have the words. A word that is typed halfway may have passed the
/// end of its stem, as `migratio` has that of `migration`, so its last letters may go.
std::vector<std::vector<row_id>> rows_matching(strings terms, bool is_unfinished,
                                               const std::vector<catalog>& stores) {
  constexpr std::size_t longest_ending = 4;
  std::vector<std::vector<row_id>> found(stores.size());
  for (std::size_t cut = 0;; ++cut) {
    for (std::size_t n = 0; n < stores.size(); ++n)
      found[n] = stores[n].rows_with_terms(terms, is_unfinished && cut == 0);
    auto& last = terms.back();
    if (!is_unfinished || cut == longest_ending || last.size() <= shortest_stem ||
        last.back() < 'a' || last.back() > 'z' ||
        !std::ranges::all_of(found, &std::vector<row_id>::empty))
      return found;
    last.pop_back();
  }
}

bool passes_marks(const fact& item, const fact_search& search, const source& from) {
  if (search.stale && !has_stale_code(item, from.where))
    return false;
  return !search.in_conflict ||
         !facts::open_rivals(from.memory, item).value_or(std::vector<fact>{}).empty();
}

bool passes_filter(const fact& item, const storage::catalog_filter& filter) {
  return (!filter.scope || item.place.scope == filter.scope) &&
         (!filter.kind || item.kind == filter.kind) && item.strength >= filter.min_strength &&
         (filter.agent.empty() || item.from.tool == filter.agent ||
          contains(item.corroborating_tools, filter.agent));
}

/// A fact by its id, or else what `gitmem search` finds, which knows synonyms, typos and meaning.
result<fact_list> nearest_facts(const fact_search& search, const source& from) {
  constexpr std::size_t shortest_id = 6;
  const auto typed = trim(search.words);
  if (typed.size() >= shortest_id && split(typed).size() == 1)
    if (auto named = find_shown(typed, from))
      return fact_list{{card_of(std::move(*named), from)}, 1};
  recall::search_request request{search.words, most_nearest};
  from.add_meaning(request, embedded_kind::entries);
  GITMEM_TRY(auto hits, recall::search_entries(request, from.where));
  fact_list list{.approximate = true};
  for (auto& hit : hits)
    if (auto* item = std::get_if<fact>(&hit.item);
        item != nullptr && passes_filter(*item, search.filter) && passes_marks(*item, search, from))
      list.facts.push_back(card_of(std::move(*item), from));
  list.total = list.facts.size();
  return list;
}

}  // namespace

result<std::vector<catalog>> open_catalogs(const workspace& where) {
  std::vector<catalog> stores;
  for (const auto& repo : storage::repos_of(where)) {
    GITMEM_TRY(auto store, catalog::open(repo));
    stores.push_back(std::move(store));
  }
  return stores;
}

result<fact_list> list_facts(const fact_search& search, const source& from) {
  using storage::schema::key_type;
  GITMEM_TRY(const auto stores, open_catalogs(from.where));
  const auto terms = terms_typed(search.words, stores);
  std::vector<std::vector<row_id>> matching;
  if (!terms.empty()) {
    matching = rows_matching(terms, !search.words.ends_with(' '), stores);
    if (std::ranges::all_of(matching, &std::vector<row_id>::empty) && !search.counted_by &&
        search.since == timestamp{})
      return nearest_facts(search, from);
  }

  auto filter = search.filter;
  if (search.stale || search.in_conflict)
    filter.marked = search.in_conflict ? key_type::in_conflict : key_type::anchored;
  std::set<std::string> counted;
  if (search.counted_by) {
    GITMEM_TRY(const auto health, assess_health(from.memory, from.where));
    counted.insert(health[*search.counted_by].ids.begin(), health[*search.counted_by].ids.end());
  }
  const auto passes = [&](const fact& item) {
    return (!search.counted_by || counted.contains(item.id)) && passes_marks(item, search, from);
  };
  std::vector<listed_row> rows;
  for (std::size_t n = 0; n < stores.size(); ++n) {
    const auto earlier = std::ssize(rows);
    for (const auto& each : stores[n].list(filter))
      if (each.created >= search.since &&
          (terms.empty() || std::ranges::binary_search(matching[n], each.row)) &&
          ((!filter.marked && !search.counted_by) ||
           passes(stores[n].fact_at(each.row).value_or(fact{}))))
        rows.push_back({each, &stores[n]});
    std::ranges::inplace_merge(rows, rows.begin() + earlier, std::greater{}, &listed_row::created);
  }

  fact_list list{.total = rows.size()};
  for (auto n = search.offset; n < rows.size() && list.facts.size() < search.limit; ++n)
    if (auto item = rows[n].store->fact_at(rows[n].row))
      list.facts.push_back(card_of(std::move(*item), from));
  for (const auto& store : stores)
    GITMEM_CHECK(store.status());
  return list;
}

}  // namespace gitmem::report
