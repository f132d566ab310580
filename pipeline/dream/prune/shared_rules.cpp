#include "pipeline/dream/prune/shared_rules.hpp"

#include <algorithm>

#include "config/projects.hpp"
#include "messages/base/id.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/remark.hpp"
#include "storage/index/memory.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::dream::prune {
namespace {

constexpr std::string_view recurring_reason = "recurs_in_projects";
constexpr std::string_view disputed_reason = "recurs_but_disputed";

/// The active facts of one repo that may say the same as this one, or the opposite.
std::vector<fact> facts_around(const fact& item, const storage::index_reader& index,
                               const workspace& where) {
  constexpr recall::ranking_effort effort{.entries = 12, .rows_per_term = 400};
  const auto words = format("{} {}", item.text, join(facts::rival_words(item), " "));
  std::vector<fact> found;
  for (auto& each : recall::rank_entries(
           {&index, 1}, text::parse_search(replace_all(words, "\"", " "), where), effort))
    if (auto said = recall::remark_of(std::move(each), recall::reason::words); said.item)
      found.push_back(std::move(*said.item));
  append_all(found, index.facts({.wording = wording_key(item.text), .limit = effort.entries}));
  return found;
}

void ask(poll& asked, const storage::index_reader& index, bool gives, const workspace& where) {
  for (const auto& other : facts_around(asked.item, index, where)) {
    asked.disputed = asked.disputed || facts::may_contradict(other, asked.item);
    if (facts::statement_of(other).key() != asked.key)
      continue;
    asked.is_users = asked.is_users || other.place.repo == repo_kind::user;
    if (gives && may_be_promoted(other) && other.strength >= strength::stated)
      add_once(asked.supporters, recall::slug_of(index.repo()));
  }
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
    if (outcome.supporters.size() > 1 && !outcome.is_users && !outcome.key.empty())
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

result<void> take_polls(std::vector<poll>& polls, const workspace& where) {
  const auto slugs = config::list_slugs(where.home);
  GITMEM_TRY(const auto givers, recall::open_to_others(slugs, where.home));
  std::vector repos{where.repo(repo_kind::user)};
  for (const auto& slug : slugs)
    repos.push_back(where.home.project_repo(slug));
  for (const auto& repo : repos)
    if (const auto index = storage::index_reader::open(repo))
      for (auto& each : polls)
        ask(each, *index, contains(givers, recall::slug_of(repo)), where);
  return {};
}

bool may_be_promoted(const fact& item) {
  return is_active(item) && item.place.repo == repo_kind::project &&
         item.place.scope == fact_scope::project && !item.task &&
         facts::has_earned_its_place(item) &&
         !item.from.extracted_by.starts_with(facts::seen_prefix) &&
         !contains(item.tags, tag::untrusted) && !contains(item.tags, tag::work_in_progress);
}

fact fact_for_the_user(const fact& item, const workspace& where) {
  auto cues = item.cues;
  cues.words.clear();
  cues.needs.clear();
  return {.id = derived_id({}, "promotion " + facts::statement_of(item).key()),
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

}  // namespace gitmem::dream::prune
