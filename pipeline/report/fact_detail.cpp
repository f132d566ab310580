#include "pipeline/report/fact_detail.hpp"

#include "pipeline/code_history/paths.hpp"
#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/report/rehearsal.hpp"
#include "pipeline/report/why.hpp"
#include "storage/codec/fact_paths.hpp"

namespace gitmem::report {
namespace {

/// Enough to reach from a fix that worked back to the failure.
constexpr std::size_t turns_before = 5;
constexpr std::size_t turns_after = 2;
constexpr std::size_t most_passages = 3;
constexpr std::size_t longest_turn_around = 600;
constexpr std::size_t most_sayings_shown = 10;

passage passage_of(const facts::quotation& quoted, const source& from) {
  const auto& at = quoted.source;
  passage found{at.session, at.tool, at.time, at.event, quoted.words};
  const auto before = std::min(at.event, turns_before);
  auto session = show_session(
      at.session, {at.event - before, before + 1 + turns_after, longest_turn_around}, from);
  if (session)
    found.around = std::move(session->turns);
  if (before > 0 && !found.around.empty() && found.around.front().role == event_role::tool_result)
    found.around.erase(found.around.begin());  // It means nothing without its call.
  // A long turn may have been cut before the words that matter.
  for (auto& each : found.around)
    if (each.number == at.event && each.target.empty() &&
        !contains(one_line(each.text), quoted.words))
      each.text = format("… {} …", quoted.words);
  return found;
}

std::optional<code_excerpt> excerpt_of(const fact& item, const workspace& where) {
  if (!item.anchor)
    return std::nullopt;
  const auto& anchor = *item.anchor;
  code_excerpt code{anchor.path,
                    anchor.line_range ? std::optional{anchor.line_range->first} : std::nullopt,
                    anchor.snippet};
  // A fact of all projects was read from the code of only one.
  if (item.place.repo == repo_kind::project)
    code.state = dream::lint::check_code(anchor, where.project.checkout);
  if (code.state == facts::anchor_state::changed &&
      !code_history::is_of_kind(anchor.path, code_history::path_kind::credentials))
    code.now = facts::code_in_place_of(anchor, where.project.checkout);
  if (code.now)
    code.now->text =
        shorten(redact::redactor::built_in(where.home)(code.now->text), longest_turn_around);
  return code;
}

}  // namespace

result<fact_detail> show_fact(std::string_view id, const source& from) {
  GITMEM_TRY(const auto item, find_shown(id, from));
  GITMEM_TRY(const auto told, explain(item.id, from.memory, from.where));
  fact_detail shown{.fact = card_of(item, from),
                    .file = storage::path_of(item.place),
                    .verified = item.verified,
                    .last_verified = item.last_verified,
                    .corroborated_by = item.corroborating_tools,
                    .guard = item.guard,
                    .commits = commits_behind(item, from.where),
                    .rivals = cards_of(told.rivals, from),
                    .sessions_used = told.use.sessions};
  for (const auto* cues : {&item.cues.commands, &item.cues.paths, &item.cues.errors})
    append_all(shown.triggers, *cues);
  for (const auto& quoted : told.quotations)
    if (shown.passages.size() < most_passages)
      shown.passages.push_back(passage_of(quoted, from));
  shown.code = excerpt_of(item, from.where);

  auto chain = told.earlier;
  chain.push_back(item);
  append_all(chain, told.later);
  shown.timeline = cards_of(std::move(chain), from);

  GITMEM_TRY(shown.said, read_sayings({.id = item.id}, from.where));
  shown.times_said = shown.said.size();
  keep_first(shown.said, most_sayings_shown);
  for (auto& said : shown.said)
    said.reason = spelled_out(said.reason, {said.text, item.text});
  shown.choices = choices_for(shown.fact);
  return shown;
}

result<std::vector<fact_glance>> glance_at(const strings& ids, const source& from) {
  const session_catalog sessions{from.where};
  std::vector<fact_glance> glances;
  for (const auto& id : ids) {
    GITMEM_TRY(const auto item, find_shown(id, from));
    GITMEM_TRY(auto rivals, facts::open_rivals(from.memory, item));
    GITMEM_TRY(auto chain, facts::lineage(from.memory, item));
    chain.erase(std::ranges::find(chain, item.id, &fact::id), chain.end());
    auto& added = glances.emplace_back(
        fact_glance{card_of(item, from), excerpt_of(item, from.where),
                    cards_of(std::move(chain), from), cards_of(std::move(rivals), from)});
    if (!item.support.empty())
      added.quote = facts::best_passage(
          sessions.words_at(item.support.front().session, item.support.front().event), item.text);
  }
  return glances;
}

}  // namespace gitmem::report
