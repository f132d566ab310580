#include "frontends/common/permissions.hpp"

#include "config/access.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/redact/typed_text.hpp"

namespace gitmem::inline common {

result<void> check_may_write(const workspace& where) {
  return config::check_agent_may_act(where);
}

result<reading> read_for_export(context& here, bool whole_home) {
  GITMEM_TRY(auto known, here.read());
  GITMEM_CHECK(check_may_write(known.where));
  if (whole_home)
    GITMEM_CHECK(facts::require_person(known.where, "copy every project and your secrets"));
  return known;
}

result<void> use_dream_mode(context& here, config::dream_mode mode) {
  if (mode == config::dream_mode::local && here.asked_by == origin::agent) {
    GITMEM_TRY(const auto where, here.find_workspace());
    if (proposals::has_governed_mode(where, repo_kind::project))
      return fail(errc::refused, "only a person can dream past review; leave out --mode");
  }
  here.env.variables[proposals::mode_variable] = name(mode);
  return {};
}

result<reading> read_for_judging(context& here) {
  GITMEM_TRY(auto known, here.read());
  GITMEM_CHECK(facts::require_person(known.where, "review drafts"));
  return known;
}

std::vector<note> readable_notes(const workspace& where) {
  std::vector<note> readable;
  for (auto& each : notes::read_notes(where))
    if (where.asked_by == origin::person || !is_for_people_only(each.item.shelf))
      readable.push_back(std::move(each.item));
  return readable;
}

result<notes::filed_note> read_note(context& here, std::string_view name) {
  GITMEM_TRY(const auto known, here.read());
  GITMEM_TRY(auto found, notes::find_note(name, known.where));
  if (is_for_people_only(found.item.shelf))
    GITMEM_CHECK(facts::require_person(known.where, "read this note"));
  if (found.item.shelf == note_shelf::secret)
    here.out.redact_with({});
  return found;
}

result<std::optional<std::variant<fact, note>>> entry_for_agent(std::string_view id,
                                                                const reading& known) {
  auto entry = edit::find_entry(id, known.memory, known.where);
  if (!entry && (entry.error().code == errc::not_found || entry.error().code == errc::refused))
    return std::nullopt;
  GITMEM_CHECK(entry);
  auto* item = std::get_if<fact>(&entry->item);
  if (item != nullptr ? item->place.shelf == fact_shelf::drafts
                      : std::get<note>(entry->item).shelf == note_shelf::drafts)
    return std::nullopt;
  if (item != nullptr)
    redact::clean_typed_text(*item);
  return std::move(entry->item);
}

std::string readable_title(const edit::held_item& item, const workspace& where) {
  return where.asked_by == origin::agent ? "(not shown to agents)" : item.title();
}

}  // namespace gitmem::inline common
