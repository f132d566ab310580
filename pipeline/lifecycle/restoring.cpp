#include <algorithm>

#include "pipeline/curate/forgetting.hpp"
#include "pipeline/lifecycle/lifecycle.hpp"
#include "pipeline/lifecycle/rewording.hpp"
#include "pipeline/lint/contradictions.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/review/relations.hpp"
#include "storage/fact_line.hpp"
#include "storage/fact_paths.hpp"
#include "storage/files.hpp"
#include "storage/index/reader.hpp"
#include "storage/records.hpp"
#include "storage/removals.hpp"

namespace gitmem::curate {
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

result<void> keep_for_restoring(const std::vector<fact>& facts, const workspace& where,
                                changeset& changes) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  for (auto item : facts) {
    if (item.place.repo != changes.repo.kind || item.place.scope == fact_scope::project_secret)
      continue;
    if (item.hand_edited)
      item.text = redacted(item.text);
    changes.operations.emplace_back(
        append_line{storage::forgotten_facts, json::object({{"ts", iso_time(where.now)},
                                                            {"file", storage::path_of(item.place)},
                                                            {"line", storage::encode_fact(item)}})
                                                  .dump()});
  }
  return {};
}

result<std::vector<operation>> lift_tombstones(const fact& saved, const workspace& where) {
  const auto repo = where.repo(saved.place.repo);
  std::vector<operation> records;
  GITMEM_TRY(const auto tombstones, storage::read_tombstones(repo));
  const auto covers = [&](const tombstone& item) {
    return storage::covers(item, saved.text) && contains(item.suppress_from, "gather") &&
           item.expires.value_or(timestamp::max()) > where.now;
  };
  if (!is_active(saved) || std::ranges::none_of(tombstones, covers))
    return records;
  GITMEM_TRY(const auto buried, storage::graveyard::read(repo, where.now));
  for (const auto& item : tombstones) {
    if (!covers(item) || !buried.matches(saved.text))
      continue;
    if (item.fact_id.empty())
      return fail(errc::refused, "the pattern '{}' in {} keeps these words out; delete that line",
                  item.match, (repo.root / config::layout::tombstones).string());
    if (item.author != "agent")
      GITMEM_CHECK(review::require_person(where, "bring back a fact that a person forgot"));
    records.emplace_back(append_line{
        is_local(saved.place) ? config::layout::local_removals : config::layout::removals,
        storage::encode_removal(item.fact_id, std::nullopt, {where.now, where.machine})});
  }
  return records;
}

result<decision<edit_report>> decide(const restore_request& request, const workspace& where) {
  GITMEM_CHECK(review::require_person(where, "restore a forgotten fact"));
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
  GITMEM_TRY(const auto present, review::fact_with_id(memory, item.id));
  if (present)
    return fail(errc::refused, "{} has been restored already", item.id);
  GITMEM_TRY(const auto alike,
             memory.facts({.state = storage::standing::any, .wording = wording_key(item.text)},
                          item.place.repo));
  for (const auto& other : alike)
    if (other.superseded_by.empty() && item.superseded_by.empty() &&
        other.place.shelf == item.place.shelf &&
        lint::reach_of(other.place) == lint::reach_of(item.place))
      return fail(errc::refused, "{} says the same by now", other.id);
  fact_edits edits;
  edits.restore(item);
  GITMEM_TRY(auto decided, lifecycle::conclude_edit({item.id, "restore"}, edits, where));
  decided.report.changes.front().kind = change_kind::added;
  return decided;
}

}  // namespace gitmem::curate
