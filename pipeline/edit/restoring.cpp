#include <algorithm>

#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/rewording.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/records.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

constexpr double days_restorable = 30;

bool is_restorable(const json& record, timestamp now) {
  return days_between(record["ts"].time().value_or(timestamp{}), now) <= days_restorable;
}

/// By id, each as it was when it was last forgotten.
result<std::map<std::string, fact>> forgotten_with(std::string_view id_part,
                                                   const workspace& where) {
  std::map<std::string, fact> found;
  for (const auto& repo : storage::repos_of(where)) {
    GITMEM_TRY(const auto records, storage::read_records(repo.root / storage::forgotten_facts));
    for (const auto& record : records)
      if (const auto place = storage::place_of(repo.kind, record["file"].text());
          place && is_restorable(record, where.now))
        if (const auto item = storage::decode_fact(record["line"].text(), *place);
            item && contains(lower(item->id), lower(id_part)))
          found.insert_or_assign(item->id, *item);
  }
  return found;
}

}  // namespace

result<decision<edit_report>> decide(const restore_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "restore a forgotten fact"));
  const auto wanted = trim(request.id, " \t\r\n[]");
  GITMEM_TRY(const auto found, forgotten_with(wanted, where));
  if (found.empty() || wanted.empty())
    return fail(errc::not_found,
                "no fact with the id '{}' was forgotten on this machine in the last {} days",
                shorten(one_line(wanted), 60), days_restorable);
  if (found.size() > 1)
    return fail(errc::invalid, "'{}' is part of several ids, such as {} and {}; give more of it",
                one_line(wanted), found.begin()->first, found.rbegin()->first);
  const auto& item = found.begin()->second;

  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto present, facts::fact_with_id(memory, item.id));
  if (present)
    return fail(errc::refused, "{} has been restored already", item.id);
  GITMEM_TRY(const auto alike,
             memory.facts({.state = storage::standing::any, .wording = wording_key(item.text)},
                          item.place.repo));
  for (const auto& other : alike)
    if (other.superseded_by.empty() && item.superseded_by.empty() &&
        other.place.shelf == item.place.shelf &&
        facts::reach_of(other.place) == facts::reach_of(item.place))
      return fail(errc::refused, "{} says the same by now", other.id);
  facts::fact_edits edits;
  edits.restore(item);
  GITMEM_TRY(auto decided, conclude_edit({item.id, "restore"}, edits, where));
  decided.report.changes.front().kind = change_kind::added;
  return decided;
}

}  // namespace gitmem::edit
