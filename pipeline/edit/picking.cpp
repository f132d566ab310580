#include "pipeline/edit/picking.hpp"

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/relations.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/records.hpp"
#include "storage/index/reader.hpp"
#include "storage/index/terms.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

constexpr double days_restorable = 30;

repo_kind repo_to_pick_from(const workspace& where) {
  return where.has_project() ? repo_kind::project : repo_kind::user;
}

bool passes(const fact& item, timestamp time, const fact_filter& filter) {
  const auto terms = storage::terms_of(item.text);
  const auto wanted = storage::terms_of(filter.words);
  const auto has = [&](const std::string& term) { return contains(terms, term); };
  return (filter.topic.empty() || item.place.topic == filter.topic ||
          item.place.topic == topic_name(filter.topic)) &&
         (!filter.kind || item.kind == filter.kind) &&
         (!filter.only_dreamed || facts::is_dreamed(item)) && time >= filter.since &&
         time < filter.until &&
         (wanted.empty() ? contains(item.text, filter.words) : std::ranges::all_of(wanted, has));
}

result<std::map<std::string, forgotten_fact>> forgotten_with(std::string_view id_part,
                                                             const workspace& where) {
  std::map<std::string, forgotten_fact> found;
  for (const auto& repo : storage::repos_of(where)) {
    GITMEM_TRY(const auto records, storage::read_records(repo.root / storage::forgotten_facts));
    for (const auto& record : records) {
      const auto when = record["ts"].time().value_or(timestamp{});
      if (const auto place = storage::place_of(repo.kind, record["file"].text());
          place && days_between(when, where.now) <= days_restorable)
        if (const auto item = storage::decode_fact(record["line"].text(), *place);
            item && contains(lower(item->id), lower(id_part)))
          found.insert_or_assign(item->id, forgotten_fact{*item, when});
    }
  }
  return found;
}

result<std::vector<fact>> each_once(const strings& ids, const auto& find) {
  std::vector<fact> found;
  for (const auto& id : ids) {
    GITMEM_TRY(auto item, find(id));
    if (!contains(found, item.id, &fact::id))
      found.push_back(std::move(item));
  }
  return found;
}

}  // namespace

result<forgotten_fact> find_forgotten(std::string_view id, const workspace& where) {
  const auto wanted = trim(id, " \t\r\n[]");
  GITMEM_TRY(const auto found, forgotten_with(wanted, where));
  if (found.empty() || wanted.empty())
    return fail(errc::not_found,
                "no fact with the id '{}' was forgotten on this machine in the last {} days",
                shorten(one_line(wanted), 60), days_restorable);
  if (found.size() > 1)
    return fail(errc::invalid, "'{}' is part of several ids, such as {} and {}; give more of it",
                one_line(wanted), found.begin()->first, found.rbegin()->first);
  return found.begin()->second;
}

result<std::vector<fact>> pick_active(const fact_filter& filter, const storage::memory& memory,
                                      const workspace& where) {
  if (!filter.ids.empty())
    return each_once(
        filter.ids, [&](const std::string& id) { return facts::find_readable(id, memory, where); });
  GITMEM_TRY(auto found, memory.facts({.kind = filter.kind}, repo_to_pick_from(where)));
  std::erase_if(found, [&](const fact& item) { return !passes(item, item.created, filter); });
  return found;
}

result<std::vector<fact>> pick_forgotten(const fact_filter& filter, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "restore a forgotten fact"));
  if (!filter.ids.empty())
    return each_once(filter.ids, [&](const std::string& id) {
      return find_forgotten(id, where).map(&forgotten_fact::item);
    });
  GITMEM_TRY(const auto all, forgotten_with("", where));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  std::vector<fact> found;
  for (const auto& [id, gone] : all) {
    GITMEM_TRY(const auto present, facts::fact_with_id(memory, id));
    if (!present && gone.item.place.repo == repo_to_pick_from(where) &&
        gone.item.place.scope != fact_scope::project_secret && passes(gone.item, gone.when, filter))
      found.push_back(gone.item);
  }
  return found;
}

}  // namespace gitmem::edit
