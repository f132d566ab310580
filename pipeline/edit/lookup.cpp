#include "pipeline/edit/lookup.hpp"

#include "pipeline/facts/relations.hpp"
#include "pipeline/notes/shelves.hpp"
#include "storage/codec/fact_paths.hpp"

namespace gitmem::edit {

const std::string& located_entry::id() const {
  return std::visit([](const auto& either) -> const std::string& { return either.id; }, item);
}

result<fact> find_active(std::string_view id, const storage::memory& memory,
                         const workspace& where) {
  GITMEM_TRY(auto item, facts::find_readable(id, memory, where));
  if (!item.superseded_by.empty())
    return fail(errc::refused, "{} has been replaced by {}; name that instead", item.id,
                item.superseded_by);
  if (!is_active(item))
    return fail(errc::refused, "{} is waiting for review; see 'gitmem {} list'", item.id,
                name(item.place.shelf));
  return item;
}

result<located_entry> find_entry(std::string_view id, const storage::memory& memory,
                                 const workspace& where) {
  const auto item = facts::find_readable(id, memory, where);
  if (item)
    return located_entry{*item, where.repo(item->place.repo), storage::path_of(item->place)};
  if (item.error().code != errc::not_found)
    return fail(item.error());
  auto filed = notes::find_note(trim(id, " \t\r\n[]"), where);
  if (!filed)
    return fail(filed.error().code == errc::not_found ? item.error() : filed.error());
  if (is_for_people_only(filed->item.shelf))
    GITMEM_CHECK(facts::require_person(where, "see a secret or quarantined note"));
  return located_entry{std::move(filed->item), filed->repo, filed->path};
}

result<void> guard_confirmed(const fact& item, const workspace& where, std::string_view deed) {
  if (where.asked_by == origin::agent && is_confirmed(item))
    return fail(errc::refused, "a person vouched for {}, so only a person can {} it", item.id,
                deed);
  return {};
}

}  // namespace gitmem::edit
