#include "pipeline/report/card.hpp"

#include "messages/base/id.hpp"
#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/redact/typed_text.hpp"

namespace gitmem::report {
namespace {

fact_standing standing_of(const fact& item) {
  if (item.place.shelf == fact_shelf::drafts)
    return fact_standing::draft;
  if (item.place.shelf == fact_shelf::quarantine)
    return fact_standing::quarantined;
  return item.superseded_by.empty() ? fact_standing::active : fact_standing::replaced;
}

/// An edit leaves the former words under an id that it makes then.
timestamp time_of_wording(const fact& item) {
  const auto edited =
      item.from.extracted_by == "update" ? time_of_id(item.supersedes) : std::nullopt;
  return std::max(item.created, edited.value_or(item.created));
}

std::vector<choice> task_moves(const fact_card& card) {
  std::vector<choice> moves{offer("o", "Reopen", action_kind::open_task, card),
                            offer("b", "Block", action_kind::block_task, card),
                            offer("r", "Resolve", action_kind::resolve_task, card),
                            offer("n", "Abandon", action_kind::abandon_task, card)};
  moves.erase(moves.begin() + static_cast<int>(*card.task));
  return moves;
}

}  // namespace

bool may_show(const fact& item, const workspace& where) {
  return item.place.scope != fact_scope::project_secret &&
         (item.place.shelf != fact_shelf::quarantine || where.asked_by == origin::person);
}

result<fact> find_shown(std::string_view id, const source& from) {
  auto found = from.memory.find(id);
  if (found ? may_show(*found, from.where) : found.error().code != errc::not_found)
    return found;
  return fail(errc::not_found, "no fact has the id '{}'; it may have been forgotten",
              shorten(one_line(id), 60));
}

bool has_stale_code(const fact& item, const workspace& where) {
  return item.anchor && item.place.repo == repo_kind::project &&
         is_stale(dream::lint::check_code(*item.anchor, where.project.checkout));
}

fact_card card_of(fact item, const source& from) {
  auto seen = facts::outcome_of(item);
  redact::clean_typed_text(item);
  const auto& place = item.place;
  const bool is_path = is_path_scope(place.scope);
  const auto rivals = facts::open_rivals(from.memory, item);
  return {.id = item.id,
          .text = item.text,
          .kind = item.kind,
          .scope = place.scope,
          .topic = is_path ? "./" + decode_scope_path(place.topic) : place.topic,
          .strength = item.strength,
          .agent = item.from.tool,
          .standing = standing_of(item),
          .task = item.task,
          .created = item.created,
          .worded = time_of_wording(item),
          .changed = item.revised ? item.revised->time : item.created,
          .principle = place.shelf == fact_shelf::principles,
          .stale = is_active(item) && has_stale_code(item, from.where),
          .in_conflict = rivals && !rivals->empty(),
          .seen = std::move(seen)};
}

std::vector<fact_card> cards_of(std::vector<fact> facts, const source& from) {
  std::vector<fact_card> cards;
  for (auto& item : facts)
    if (may_show(item, from.where))
      cards.push_back(card_of(std::move(item), from));
  return cards;
}

result<std::vector<fact_card>> cards_for(const storage::fact_query& query, const source& from) {
  GITMEM_TRY(auto facts, from.memory.facts(query));
  return cards_of(std::move(facts), from);
}

std::optional<fact_card> card_with_id(const std::string& id, const source& from) {
  auto cards = cards_for({.state = storage::standing::any, .id = id}, from);
  if (!cards || cards->empty())
    return std::nullopt;
  return std::move(cards->front());
}

choice offer(std::string key, std::string label, action_kind what, const fact_card& card) {
  return {std::move(key),
          std::move(label),
          {what, card.id, card.seen, takes_words(what) ? card.text : ""}};
}

std::vector<choice> choices_for(const fact_card& card) {
  if (card.standing == fact_standing::draft)
    return {offer("a", "Accept", action_kind::accept_draft, card),
            offer("e", "Reword", action_kind::reword_draft, card),
            offer("x", "Drop", action_kind::drop_draft, card)};
  if (card.standing == fact_standing::quarantined)
    return {offer("a", "Release", action_kind::release, card),
            offer("x", "Drop", action_kind::drop_held, card)};
  if (card.standing == fact_standing::replaced)
    return {};

  auto choices = card.task ? task_moves(card) : std::vector<choice>{};
  const auto add_if = [&](bool holds, const char* key, const char* label, action_kind what) {
    if (holds)
      choices.push_back(offer(key, label, what, card));
  };
  const bool is_lasting = !card.task && card.scope == fact_scope::project;
  add_if(card.in_conflict, "w", "Keep this one", action_kind::keep);
  add_if(true, "e", "Edit", action_kind::edit);
  add_if(!card.task && card.strength < strength::confirmed, "c", "Confirm", action_kind::confirm);
  add_if(!card.task, "v", "Verify", action_kind::verify);
  add_if(is_lasting, "p", "Promote", action_kind::promote);
  add_if(is_lasting && !card.principle, "P", "Principle", action_kind::make_principle);
  add_if(card.principle || card.scope == fact_scope::user, "d", "Demote", action_kind::demote);
  add_if(true, "x", "Forget", action_kind::forget);
  return choices;
}

}  // namespace gitmem::report
