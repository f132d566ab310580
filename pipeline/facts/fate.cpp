#include "pipeline/facts/fate.hpp"

#include <algorithm>
#include <ranges>

#include "config/projects.hpp"
#include "messages/base/id.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "storage/index/reader.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::facts {
namespace {

std::string_view words_for(removal_reason reason) {
  constexpr auto fates = names("was forgotten", "was pruned", "went when its dream was undone",
                               "was retracted, since its session no longer supported it,",
                               "was joined to a fact that says the same",
                               "was withdrawn, since a person took it back in a session,",
                               "was purged with its session");
  static_assert(fates.size() == all_of<removal_reason>().size());
  return fates.at(static_cast<std::size_t>(reason));
}

/// Only this machine's log of dreams still has the words.
std::string last_dream_of(const std::string& id, const workspace& where) {
  const auto ids = where.has_project() ? logged_dream_ids(where.repo()) : strings{};
  for (const auto& dream_id : ids | std::views::reverse)
    if (const auto dream = read_logged_dream(where.repo(), dream_id))
      for (const auto& edit : dream->edits)
        if (edit.id == id && edit.before && edit.outcome == outcome_of(std::nullopt) &&
            edit.before->place.shelf != fact_shelf::quarantine &&
            edit.before->place.scope != fact_scope::project_secret)
          return format(R"(. It said "{}"; `gitmem dream --undo {}` takes that dream back)",
                        one_line(edit.before->text), short_id(dream->id));
  return "";
}

std::optional<std::string> removal_of(std::string_view id_part, const workspace& where) {
  std::vector<storage::recorded_removal> found;
  for (const auto& repo : storage::repos_of(where))
    if (auto removals = storage::removals_of(trim(id_part, " \t\r\n[]"), repo))
      append_all(found, std::move(*removals));
  if (found.empty() || std::ranges::count(found, found.front().id, &storage::recorded_removal::id) <
                           std::ssize(found))
    return std::nullopt;
  // One that moved between the repos has left both.
  const auto& [id, reason, time] =
      *std::ranges::max_element(found, {}, &storage::recorded_removal::time);
  return format("{} {} on {}{}", id, words_for(reason), iso_date(time),
                reason == removal_reason::forget
                    ? format("; `gitmem restore {}` may bring it back", short_id(id))
                    : last_dream_of(id, where));
}

/// An agent learns nothing of other projects this way, since some may be sealed.
std::optional<std::string> project_with(std::string_view id_part, const workspace& where) {
  auto other = where;
  for (const auto& slug :
       where.asked_by == origin::person ? config::list_slugs(where.home) : strings{}) {
    other.project = {slug};
    if (const auto item = storage::memory::open(other).and_then(
            [&](const storage::memory& memory) { return memory.find(id_part); }))
      return format("{0} is a fact of the project {1}; add --project {1}", item->id, slug);
  }
  return std::nullopt;
}

}  // namespace

result<fact> find_or_tell_fate(std::string_view id_part, const storage::memory& memory,
                               const workspace& where) {
  auto found = memory.find(id_part);
  if (!found && found.error().code == errc::not_found)
    for (const auto look : {removal_of, project_with})
      if (auto fate = look(id_part, where))
        return fail(error{errc::not_found, std::move(*fate)});
  return found;
}

}  // namespace gitmem::facts
