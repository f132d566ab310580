#include "pipeline/edit/user_promotion.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "config/projects.hpp"
#include "config/sharing_settings.hpp"
#include "messages/base/id.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/likeness.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/remark.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/index/memory.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit {
namespace {

constexpr std::string_view recurring_reason = "recurs_in_projects";
constexpr std::string_view disputed_reason = "recurs_but_disputed";

bool may_be_promoted(const fact& item) {
  return is_active(item) && item.place.repo == repo_kind::project &&
         item.place.scope == fact_scope::project && !item.task &&
         facts::has_earned_its_place(item) &&
         !item.from.extracted_by.starts_with(facts::seen_prefix) &&
         !contains(item.tags, tag::untrusted) && !contains(item.tags, tag::work_in_progress);
}

/// The active facts of one repo that may say the same as this one, or the opposite.
std::vector<fact> facts_around(const fact& item, const facts::stance& taken,
                               const storage::index_reader& index, const workspace& where) {
  constexpr recall::ranking_effort effort{.entries = 12, .rows_per_term = 400};
  const auto words = format("{} {}", item.text, join(taken.rival_words(), " "));
  std::vector<fact> found;
  for (auto& each : recall::rank_entries(
           {&index, 1}, text::parse_search(replace_all(words, "\"", " "), where), effort))
    if (auto said = recall::remark_of(std::move(each), recall::reason::words); said.item)
      found.push_back(std::move(*said.item));
  append_all(found, index.facts({.wording = wording_key(item.text), .limit = effort.entries}));
  return found;
}

/// What the projects, and the user's memory, say to one fact.
struct poll {
  fact item;
  facts::stance taken{item};
  strings supporters{};
  bool disputed = false;
  bool is_users = false;

  void ask(const storage::index_reader& index, bool gives, const workspace& where) {
    for (const auto& other : facts_around(item, taken, index, where)) {
      const facts::stance theirs{other};
      disputed =
          disputed || (facts::is_rule(other) == facts::is_rule(item) && theirs.contradicts(taken));
      if (theirs.key() != taken.key())
        continue;
      is_users = is_users || other.place.repo == repo_kind::user;
      if (gives && may_be_promoted(other) && other.strength >= strength::stated)
        add_once(supporters, recall::slug_of(index.repo()));
    }
  }
};

/// One index is open at a time. A project whose index cannot be read has no voice.
result<void> take_polls(std::vector<poll>& polls, const workspace& where) {
  const auto slugs = config::list_slugs(where.home);
  GITMEM_TRY(const auto givers, recall::open_to_others(slugs, where.home));
  std::vector repos{where.repo(repo_kind::user)};
  for (const auto& slug : slugs)
    repos.push_back(where.home.project_repo(slug));
  for (const auto& repo : repos)
    if (const auto index = storage::index_reader::open(repo))
      for (auto& each : polls)
        each.ask(*index, contains(givers, recall::slug_of(repo)), where);
  return {};
}

/// Its id follows from its meaning, so that one which was turned down is not proposed again.
fact fact_for_the_user(const fact& item, const workspace& where) {
  auto cues = item.cues;
  cues.words.clear();
  cues.needs.clear();
  return {.id = derived_id({}, "promotion " + facts::stance{item}.key()),
          .text = facts::for_every_project(item.text),
          .place = {repo_kind::user, fact_scope::user, fact_shelf::facts, item.place.topic},
          .kind = facts::is_rule(item) ? fact_kind::rule : item.kind,
          .strength = std::min(item.strength, strength::supported),
          .verified = verification::corroborated,
          .source = item.source,
          .subject = item.subject,
          .value = item.value,
          .applies_to = item.applies_to,
          .cues = std::move(cues),
          .from = {.tool = "gitmem", .extracted_by = "promotion"},
          .created = where.now};
}

result<void> act_on(const poll& outcome, facts::fact_edits& edits, const workspace& where) {
  auto promoted = fact_for_the_user(outcome.item, where);
  GITMEM_TRY(const auto kept_out, storage::graveyard::read(where.repo(repo_kind::user), where.now));
  if (kept_out.holds(promoted) || kept_out.removal_of(promoted.id) ||
      edits.find(promoted.id) != nullptr)
    return {};
  if (outcome.disputed || !where.settings.of<config::sharing_settings>().promote_at_once) {
    promoted.place.shelf = fact_shelf::drafts;
    promoted.tags = {tag::for_reason(outcome.disputed ? disputed_reason : recurring_reason)};
  }
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto worded,
             memory.facts({.state = storage::standing::any, .wording = wording_key(promoted.text)},
                          repo_kind::user));
  GITMEM_TRY(const auto earlier,
             memory.facts({.state = storage::standing::any, .id = promoted.id}, repo_kind::user));
  if (earlier.empty() && worded.empty())
    edits.add(std::move(promoted));
  else if (!earlier.empty() && earlier[0].place.shelf == fact_shelf::drafts && is_active(promoted))
    edits.revise(earlier[0], std::move(promoted));
  return {};
}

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

using occurrences_by_stance = std::unordered_map<std::string, std::vector<occurrence>>;

result<occurrences_by_stance> group_facts(const strings& projects, const workspace& where) {
  occurrences_by_stance groups;
  for (const auto& slug : projects) {
    const auto index = storage::index_reader::open(where.home.project_repo(slug));
    if (!index)
      continue;
    for (const auto& item : index->facts({.shared_only = true}))
      if (const auto key = may_be_promoted(item) ? facts::stance{item}.key() : ""; !key.empty())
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

result<void> promote_shared_rules(const std::vector<fact>& saved, facts::fact_edits& edits,
                                  const workspace& where) {
  const auto is_this_one = [&](const std::string& slug) { return slug == where.project.slug; };
  if (saved.empty() || recall::keeps_to_itself(where.settings) ||
      std::ranges::all_of(config::list_slugs(where.home), is_this_one))
    return {};
  std::vector<poll> polls;
  for (const auto& item : saved)
    if (may_be_promoted(item) && item.strength >= strength::stated && facts::is_rule(item))
      polls.push_back({item});
  if (polls.empty())
    return {};
  GITMEM_CHECK(take_polls(polls, where));
  for (auto& outcome : polls) {
    add_once(outcome.supporters, where.project.slug);
    if (outcome.supporters.size() > 1 && !outcome.is_users && !outcome.taken.key().empty())
      GITMEM_CHECK(act_on(outcome, edits, where));
  }
  return {};
}

result<void> promote_shared_rules(facts::fact_edits& edits, const workspace& where) {
  // A first dream over years of sessions would poll every project for hundreds. `audit` finds them.
  constexpr std::size_t most_polls = 32;
  std::vector<fact> saved;
  for (const auto& [before, after, reason, restores] : edits.all())
    if (after && after->kind.value_or(fact_kind::rule) == fact_kind::rule &&
        saved.size() < most_polls &&
        (!before || before->hand_edited || !is_active(*before) || before->text != after->text))
      saved.push_back(*after);
  return promote_shared_rules(saved, edits, where);
}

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
  const auto stance_of = [](std::string_view text) {
    return facts::stance{fact{.text = std::string{text}}}.key();
  };
  const auto wanted = stance_of(key);
  for (const auto& each : among.found)
    if (each.key == wording_key(key) || stance_of(each.text) == wanted)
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
