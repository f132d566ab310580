#include "pipeline/edit/viewer_actions.hpp"

#include "messages/base/id.hpp"
#include "pipeline/dream/gather/gaps.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/lookup.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/redact/typed_text.hpp"
#include "storage/os/files.hpp"

namespace gitmem::edit {

std::string key_of(const gap_signal& signal) {
  return hex_hash(format("{}\n{}", signal.query, signal.proposed_fact));
}

result<decision<edit_report>> decide(const revert_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "take an edit back"));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  facts::fact_edits edits;
  for (auto [id, before, outcome] : request.facts) {
    GITMEM_TRY(const auto current, facts::fact_with_id(memory, id));
    if (facts::outcome_of(current) != outcome)
      return fail(errc::refused, "fact {} has changed since, so this cannot be undone",
                  short_id(id));
    if (before) {
      redact::clean_typed_text(*before);
      before->hand_edited = false;
    }
    if (current && before)
      edits.revise(*current, *before);
    else if (current)
      edits.remove(*current, removal_reason::undo);
    else if (before)
      edits.add(*before);
  }
  auto changes = edits.changesets(where, "umx: undo an edit");
  // A fact that goes back to a repo must also cancel the record of its leaving.
  for (auto& set : changes)
    for (auto& step : set.operations)
      if (auto* adding = std::get_if<add_fact>(&step))
        adding->restores = true;
  for (const auto& [repo, path, content] : request.files)
    changes.push_back({where.repo(repo), "umx: undo an edit", {put_file{path, content, ""}}});
  return decision<edit_report>{std::move(changes), {edits.describe()}};
}

result<decision<edit_report>> decide(const keep_both_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "settle a conflict"));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto first, find_active(request.first, memory, where));
  GITMEM_TRY(const auto second, find_active(request.second, memory, where));
  if (!facts::are_marked_in_conflict(first, second))
    return fail(errc::invalid, "these two facts are in no open conflict");
  auto one = first;
  auto other = second;
  facts::let_both_hold(one, other);
  confirm(one, where.now);
  confirm(other, where.now);
  facts::fact_edits edits;
  edits.revise(first, std::move(one));
  edits.revise(second, std::move(other));
  return decision<edit_report>{
      edits.changesets(where, format("umx: keep both {} and {}", first.id, second.id)),
      {edits.describe()}};
}

result<decision<edit_report>> decide(const move_task_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto stored, memory.find(request.id));
  if (!stored.task || !is_active(stored))
    return fail(errc::invalid, "{} is no task", stored.id);
  auto moved = stored;
  moved.task = request.to;
  moved.last_verified = where.now;  // A task that lies untouched is abandoned in time.
  facts::fact_edits edits;
  edits.revise(stored, std::move(moved));
  return decision<edit_report>{
      edits.changesets(where, format("umx: task {} is {}", stored.id, name(request.to))),
      {edits.describe()}};
}

result<decision<edit_report>> decide(const mute_finding_request& request, const workspace& where) {
  GITMEM_TRY(const auto before, storage::read_file_or_empty(where.repo().root / muted_findings));
  const auto line = one_line(request.key) + '\n';
  auto after = replace_all(before, line, "") + (request.muted ? line : "");
  return decision<edit_report>{{{where.repo(),
                                 "umx: mute a finding",
                                 {put_file{muted_findings, std::move(after), before}}}}};
}

result<decision<gap_signal>> decide(const drop_gap_request& request, const workspace& where) {
  GITMEM_TRY(const auto before,
             storage::read_file_or_empty(where.repo().root / config::layout::gaps));
  std::optional<gap_signal> dropped;
  std::string after;
  for (const auto line : lines_of(before))
    if (auto signal = dream::gather::decode_gap(json::parse_or_null(line));
        signal && key_of(*signal) == request.key)
      dropped = std::move(signal);
    else
      after.append(line).push_back('\n');
  if (!dropped)
    return fail(errc::not_found, "a dream has taken that gap in the meantime");
  return decision<gap_signal>{
      {{where.repo(), "umx: settle a gap", {put_file{config::layout::gaps, after, before}}}},
      *dropped};
}

}  // namespace gitmem::edit
