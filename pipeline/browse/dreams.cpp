#include "pipeline/browse/dreams.hpp"

#include "pipeline/conclude/dream_log.hpp"

namespace gitmem::browse {
namespace {

constexpr std::size_t most_diff_lines = 60;

diff_line arrival_line(const fact_card& card, bool is_as_left) {
  if (card.standing == fact_standing::draft || card.standing == fact_standing::quarantined)
    return {diff_mark::held, card.id, card.text, std::string{name(card.standing)}};
  const auto* since = card.standing == fact_standing::replaced ? "replaced since" : "changed since";
  return {diff_mark::added, card.id, card.text, is_as_left ? "" : since};
}

std::string difference(const fact& before, const fact_card& card) {
  if (card.task != before.task && card.task)
    return std::string{name(*card.task)};
  if (card.strength != before.strength)
    return format("strength {} → {}", before.strength, card.strength);
  return card.in_conflict && before.conflicts_with.empty() ? "in conflict" : "new evidence";
}

/// The log has what a fact was before, and only a digest of what it became, so that forgetting a
/// fact leaves no copy there. The rest is read off the fact as it is now.
std::optional<diff_line> line_for(const conclude::logged_edit& edit, const source& from) {
  if (edit.before && !may_show(*edit.before, from.where))
    return std::nullopt;
  const auto card = card_with_id(edit.id, from);
  if (edit.before && edit.outcome == conclude::outcome_of({}))
    return diff_line{diff_mark::removed, card ? edit.id : "", edit.before->text, "dropped"};
  if (!card)
    return diff_line{edit.before ? diff_mark::changed : diff_mark::added, "",
                     "A fact that has been removed since"};
  const bool is_as_left = card->seen == edit.outcome;
  if (!edit.before || (!is_active(*edit.before) && card->standing == fact_standing::active))
    return arrival_line(*card, is_as_left);
  if (is_as_left && card->standing == fact_standing::replaced)
    return diff_line{diff_mark::removed, card->id, card->text, "replaced"};
  return diff_line{diff_mark::changed, card->id, card->text,
                   is_as_left ? difference(*edit.before, *card) : "changed again since"};
}

dream_diff diff_of(const conclude::logged_dream& dream, const source& from) {
  dream_diff diff{dream.id, dream.time, dream.summary, dream.sessions};
  for (const auto& edit : dream.edits)
    if (diff.lines.size() == most_diff_lines)
      ++diff.more_lines;
    else if (auto line = line_for(edit, from))
      diff.lines.push_back(std::move(*line));
  diff.choices = {{"z", "Take back", {deed::undo_dream, dream.id}}};
  return diff;
}

}  // namespace

result<dream_list> list_dreams(std::size_t limit, const source& from) {
  const auto repo = from.where.repo();
  const auto ids = from.where.has_project() ? conclude::logged_dream_ids(repo) : strings{};
  dream_list list{.total = ids.size()};
  for (auto id = ids.rbegin(); id != ids.rend() && list.dreams.size() < limit; ++id) {
    GITMEM_TRY(const auto dream, conclude::read_logged_dream(repo, *id));
    list.dreams.push_back(diff_of(dream, from));
  }
  return list;
}

}  // namespace gitmem::browse
