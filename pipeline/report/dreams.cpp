#include "pipeline/report/dreams.hpp"

#include "pipeline/facts/dream_log.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t most_diff_lines = 60;

/// The log has what a fact was before a dream, and only a digest of what it became, so that
/// forgetting a fact leaves no copy there. What it became is what a later dream found, or what it
/// is now. So dreams must be read from the newest back.
class diff_reader {
 public:
  explicit diff_reader(const source& from) : from_{from} {}

  dream_diff read(const facts::logged_dream& dream) {
    dream_diff diff{dream.id, dream.time, dream.summary, dream.sessions};
    for (const auto& edit : dream.edits) {
      if (diff.lines.size() == most_diff_lines)
        ++diff.more_lines;
      else if (!edit.before || may_show(*edit.before, from_.where))
        diff.lines.push_back(line_for(edit));
      if (edit.before)
        found_later_.insert_or_assign(edit.id, *edit.before);
    }
    diff.choices = {{"z",
                     "Take back",
                     {.what = action_kind::undo_dream, .id = dream.id, .title = dream.summary}}};
    return diff;
  }

 private:
  diff_line line_for(const facts::logged_edit& edit) const {
    auto card = card_with_id(edit.id, from_);
    if (edit.before && edit.outcome == facts::outcome_of({}))
      return {diff_mark::removed, card ? edit.id : "", edit.before->text, "dropped"};
    if (!card)
      return {edit.before ? diff_mark::changed : diff_mark::added, "",
              "A fact that has been removed since"};
    const auto* since = card->standing == fact_standing::replaced ? "replaced since" : "";
    if (const auto later = found_later_.find(edit.id);
        later != found_later_.end() && facts::outcome_of(later->second) == edit.outcome)
      card = card_of(later->second, from_);
    const bool is_as_left = card->seen == edit.outcome;
    if (card->standing == fact_standing::draft || card->standing == fact_standing::quarantined)
      return {diff_mark::held, card->id, card->text, std::string{name(card->standing)}};
    if (!edit.before || (!is_active(*edit.before) && card->standing == fact_standing::active))
      return {diff_mark::added, card->id, card->text, is_as_left ? since : "changed since"};
    if (is_as_left && card->standing == fact_standing::replaced)
      return {diff_mark::removed, card->id, card->text, "replaced"};
    return {diff_mark::changed, card->id, card->text,
            is_as_left ? difference(*edit.before, *card) : "changed again since"};
  }

  static std::string difference(const fact& before, const fact_card& card) {
    if (card.task != before.task && card.task)
      return std::string{name(*card.task)};
    if (card.strength != before.strength)
      return format("strength {} → {}", before.strength, card.strength);
    return card.in_conflict && before.conflicts_with.empty() ? "in conflict" : "new evidence";
  }

  const source& from_;
  std::map<std::string, fact> found_later_;
};

}  // namespace

result<dream_list> list_dreams(std::size_t limit, const source& from) {
  const auto repo = from.where.repo();
  const auto ids = from.where.has_project() ? facts::logged_dream_ids(repo) : strings{};
  dream_list list{.total = ids.size()};
  diff_reader diffs{from};
  for (auto id = ids.rbegin(); id != ids.rend() && list.dreams.size() < limit; ++id) {
    GITMEM_TRY(const auto dream, facts::read_logged_dream(repo, *id));
    list.dreams.push_back(diffs.read(dream));
  }
  return list;
}

}  // namespace gitmem::report
