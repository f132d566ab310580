#include "pipeline/facts/relations.hpp"

#include <algorithm>
#include <ranges>
#include <set>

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

result<std::optional<fact>> fact_with_id(const storage::memory& memory, const std::string& id) {
  GITMEM_TRY(auto found,
             memory.facts({.state = storage::standing::any, .id = id, .with_secrets = true}));
  return found.empty() ? std::nullopt : std::optional{std::move(found.front())};
}

result<fact> find_readable(std::string_view id, const storage::memory& memory,
                           const workspace& where) {
  GITMEM_TRY(auto item, find_or_tell_fate(id, memory, where));
  if (item.place.shelf == fact_shelf::quarantine || item.place.scope == fact_scope::project_secret)
    GITMEM_CHECK(require_person(where, "see a secret or quarantined fact"));
  return item;
}

result<std::vector<fact>> lineage(const storage::memory& memory, const fact& item) {
  std::vector<fact> chain{item};
  std::set seen{item.id};  // Edited files can hold a cycle.
  const auto extend = [&](std::string fact::* link) -> result<void> {
    while (seen.insert(chain.back().*link).second) {
      GITMEM_TRY(auto next, fact_with_id(memory, chain.back().*link));
      if (next)
        chain.push_back(std::move(*next));
    }
    return {};
  };
  GITMEM_CHECK(extend(&fact::supersedes));
  std::ranges::reverse(chain);
  GITMEM_CHECK(extend(&fact::superseded_by));
  return chain;
}

result<std::vector<fact>> open_rivals(const storage::memory& memory, const fact& item) {
  std::vector<fact> rivals;
  for (const auto& id : is_active(item) ? item.conflicts_with : strings{}) {
    GITMEM_TRY(auto found, memory.facts({.id = id}));
    append_all(rivals, std::move(found));
  }
  return rivals;
}

result<std::vector<std::pair<fact, fact>>> open_conflicts(const storage::memory& memory) {
  GITMEM_TRY(const auto marked, memory.facts({.in_conflict = true}));
  std::vector<std::pair<fact, fact>> pairs;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& item : marked) {
    GITMEM_TRY(const auto rivals, open_rivals(memory, item));
    for (const auto& rival : rivals)
      if (rival.id != item.id && seen.insert(std::minmax(item.id, rival.id)).second)
        pairs.emplace_back(item, rival);
  }
  return pairs;
}

result<void> require_person(const workspace& where, std::string_view deed) {
  if (where.asked_by == origin::agent)
    return fail(errc::refused, "only a person can {}; ask the user to run this in their terminal",
                deed);
  return {};
}

}  // namespace gitmem::facts
