#include "pipeline/edit/user_promotion.hpp"

#include <algorithm>
#include <unordered_map>

#include "config/projects.hpp"
#include "config/settings.hpp"
#include "messages/base/id.hpp"
#include "pipeline/dream/prune/shared_rules.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/remark.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::edit {
namespace {

using dream::prune::fact_for_the_user;
using dream::prune::may_be_promoted;
using dream::prune::poll;

std::vector<obstacle> obstacles_to(const recurrence& found, const poll& outcome, timestamp now) {
  std::size_t strong = 0;
  std::size_t ripe = 0;
  for (const auto& each : found.occurrences)
    if (each.strength >= threshold::strength) {
      ++strong;
      ripe += days_between(each.created, now) >= threshold::days ? 1U : 0U;
    }
  const auto enough = std::min(found.occurrences.size(), threshold::projects);
  const std::array holds{enough < threshold::projects, strong < enough,
                         ripe < std::min(strong, enough), outcome.disputed, outcome.is_users};
  std::vector<obstacle> obstacles;
  for (const auto each : all_of<obstacle>())
    if (holds.at(static_cast<std::size_t>(each)))
      obstacles.push_back(each);
  return obstacles;
}

using occurrences_by_key = std::unordered_map<std::string, std::vector<occurrence>>;

result<occurrences_by_key> group_facts(const strings& projects, const workspace& where) {
  occurrences_by_key groups;
  for (const auto& slug : projects) {
    const auto index = storage::index_reader::open(where.home.project_repo(slug));
    if (!index)
      continue;
    for (const auto& item : index->facts({.shared_only = true}))
      if (const auto key = may_be_promoted(item) ? facts::statement_of(item).key() : "";
          !key.empty())
        if (auto& group = groups[key]; group.empty() || group.back().project != slug)
          group.push_back({slug, item.id, item.place.topic, item.strength, item.created});
    GITMEM_CHECK(index->status());
  }
  std::erase_if(groups, [](const auto& group) { return group.second.size() < 2; });
  return groups;
}

result<fact> fact_at(const occurrence& place, const workspace& where) {
  GITMEM_TRY(const auto index, storage::index_reader::open(where.home.project_repo(place.project)));
  auto found = recall::active_fact({&index, 1}, place.id, recall::reason::requested);
  if (!found || !found->item)
    return fail(errc::conflict, "{} of {} has changed in the meantime; try again", place.id,
                place.project);
  return std::move(*found->item);
}

}  // namespace

result<survey> find_recurrences(const workspace& where) {
  survey made;
  GITMEM_TRY(made.projects, recall::open_to_others(config::list_slugs(where.home), where.home));
  GITMEM_TRY(auto groups, group_facts(made.projects, where));
  std::vector<poll> polls;
  for (auto& [key, group] : groups) {
    std::ranges::stable_sort(group, {}, &occurrence::created);
    GITMEM_TRY(const auto first, fact_at(group.front(), where));
    const auto promoted = fact_for_the_user(first, where);
    made.found.push_back({wording_key(promoted.text),
                          promoted.text,
                          std::move(group),
                          {},
                          storage::path_of(promoted.place)});
    polls.push_back({first});
  }
  GITMEM_CHECK(take_polls(polls, where));
  for (std::size_t n = 0; n < polls.size(); ++n)
    made.found[n].obstacles = obstacles_to(made.found[n], polls[n], where.now);
  std::ranges::sort(made.found, [](const recurrence& a, const recurrence& b) {
    return a.occurrences.size() != b.occurrences.size()
               ? a.occurrences.size() > b.occurrences.size()
               : a.key < b.key;
  });
  return made;
}

result<recurrence> find_recurrence(std::string_view key, const survey& among) {
  const auto key_of = [](std::string_view text) {
    return facts::statement_of({.text = std::string{text}}).key();
  };
  const auto wanted = key_of(key);
  for (const auto& each : among.found)
    if (each.key == wording_key(key) || key_of(each.text) == wanted)
      return each;
  return fail(
      errc::not_found,
      "no fact of several projects has the key '{}'; `gitmem audit --cross-project` lists them",
      shorten(one_line(key), 120));
}

result<decision<proposal_report>> decide(const propose_request& request, const workspace& where) {
  if (request.pushes || request.opens_pull)
    GITMEM_CHECK(proposals::check_remote(where, repo_kind::user, request.opens_pull));
  GITMEM_TRY(const auto all, find_recurrences(where));
  GITMEM_TRY(auto found, find_recurrence(request.key, all));
  if (!found.obstacles.empty()) {
    strings reasons;
    for (const auto each : found.obstacles)
      reasons.emplace_back(name(each));
    return fail(errc::refused,
                "'{}' cannot be proposed: {}. It needs {} projects, strength {} and {} days; "
                "`gitmem promote ID --to user` needs none",
                found.key, join(reasons, ", "), threshold::projects, threshold::strength,
                threshold::days);
  }
  GITMEM_TRY(const auto first, fact_at(found.occurrences.front(), where));
  auto promoted = fact_for_the_user(first, where);
  promoted.strength = std::max(promoted.strength, threshold::strength);
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto earlier,
             memory.facts({.state = storage::standing::any, .id = promoted.id}, repo_kind::user));
  facts::fact_edits edits;
  if (earlier.empty())
    edits.restore(promoted);
  else
    edits.revise(earlier.front(), promoted);
  decision<proposal_report> outcome{edits.changesets(where, "umx: promote " + found.key),
                                    {found, promoted.id}};
  const proposals::addressing to{proposals::branch_for(proposals::kinds::promotion, found.key),
                                 !request.pushes};
  if (request.pushes || request.opens_pull || proposals::is_governed(where, repo_kind::user))
    for (auto& changes : outcome.changes) {
      GITMEM_TRY(outcome.report.branch, proposals::propose(changes, to, where));
    }
  return outcome;
}

}  // namespace gitmem::edit
