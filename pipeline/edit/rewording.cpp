#include "pipeline/edit/rewording.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "pipeline/code_history/paths.hpp"
#include "pipeline/edit/approval.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/lookup.hpp"
#include "pipeline/facts/anchors.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/needs.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/git/git.hpp"
#include "storage/state/removals.hpp"
#include "storage/state/usage.hpp"

namespace gitmem::edit {
namespace {

/// Whoever rewords or verifies a fact speaks of the code as it is now, so the check goes on from
/// there. It ends only if that code is gone, or could not be stored.
std::optional<code_anchor> renewed_anchor(const fact& item, const workspace& where) {
  auto anchor = item.anchor;
  if (!anchor || item.place.repo != repo_kind::project ||
      !is_stale(facts::check_anchor(*anchor, where.project.checkout, storage::blob_hash)))
    return anchor;
  const auto code = facts::code_in_place_of(*anchor, where.project.checkout);
  const auto redacted = redact::redactor::unconditional(where);
  if (!code || !code->is_successor || code->text.size() > limits::fact_characters || !redacted ||
      (*redacted)(code->text) != code->text ||
      code_history::is_of_kind(anchor->path, code_history::path_kind::credentials))
    return std::nullopt;
  anchor->snippet = trim(code->text);
  anchor->line_range = {code->line,
                        code->line + static_cast<int>(std::ranges::count(anchor->snippet, '\n'))};
  anchor->git_sha.clear();
  return anchor;
}

/// What was derived from the old words, or spoke for them, does not carry over. Errors and the
/// words of its turn still lead to it.
fact with_words(fact item, std::string text, std::string_view author, const workspace& where) {
  item.text = std::move(text);
  item.subject.clear();
  item.value.clear();
  item.anchor = renewed_anchor(item, where);
  item.support.clear();
  item.corroborating_tools.clear();
  item.corroborating_facts.clear();
  item.from = {.tool = std::string{author}, .extracted_by = "update", .session = item.from.session};
  item.hand_edited = false;
  item.confidence = 1;
  item.last_verified = where.now;
  const auto old_cues = std::exchange(item.cues, {});
  facts::annotate(item);
  facts::note_needs(item, where);
  if (item.kind == fact_kind::fix && item.cues.commands.empty())
    item.cues.commands = old_cues.commands;
  item.cues.errors = old_cues.errors;
  item.cues.words = old_cues.words;
  if (where.asked_by == origin::person) {
    item.source = source_type::user_prompt;
    std::erase(item.tags, tag::untrusted);
    confirm(item, where.now);
  } else {
    item.source = source_type::llm_inference;
    item.strength = strength::stated;
    item.verified = verification::self_reported;
  }
  return item;
}

result<void> refuse_repeat(const fact& reworded, const storage::memory& memory,
                           const workspace& where) {
  GITMEM_TRY(const auto alike,
             memory.facts({.wording = wording_key(reworded.text), .with_secrets = true},
                          reworded.place.repo));
  for (const auto& other : alike)
    if (other.id != reworded.id && facts::reach_of(other.place) == facts::reach_of(reworded.place))
      return fail(errc::invalid, "{} says that already; forget {} instead", other.id, reworded.id);
  GITMEM_TRY(const auto buried,
             storage::graveyard::read(where.repo(reworded.place.repo), where.now));
  if (buried.matches(reworded.text))
    return fail(errc::refused,
                "a fact of these words has been forgotten; 'gitmem remember' brings it back");
  return {};
}

}  // namespace

result<std::string> checked_text(std::string_view typed, const workspace& where) {
  const auto length = count_characters(fact_text(typed));
  if (length == 0)
    return fail(errc::invalid, "there is nothing to remember: the text is empty");
  if (trim(typed) == "-")
    return fail(errc::invalid, "'-' is no fact; give the text itself");
  if (length > limits::fact_characters)
    return fail(errc::invalid,
                "the text has {} characters and a fact at most {}; shorten or split it", length,
                limits::fact_characters);
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  return fact_text(redacted(typed));
}

result<void> reword(const fact& stored, std::string text, std::string_view author,
                    const storage::memory& memory, const workspace& where,
                    facts::fact_edits& edits) {
  auto reworded = with_words(stored, std::move(text), author, where);
  GITMEM_CHECK(refuse_repeat(reworded, memory, where));

  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  auto former = stored;
  former.id = new_id(where.now);
  former.text = redacted(former.text);  // A person may have typed it into the file.
  former.hand_edited = false;
  return facts::replace_wording(stored, std::move(reworded), std::move(former), memory, edits);
}

result<decision<edit_report>> conclude_edit(const single_edit& what, const facts::fact_edits& edits,
                                            const workspace& where) {
  const auto& edit = *edits.find(what.id);
  const auto& item = edit.after ? *edit.after : edit.before.value();
  decision<edit_report> decided{
      edits.changesets(where, format("umx: {} {}", what.verb, what.id)),
      {{{change_kind::updated, item.id, item.text, what.detail, is_local(item.place)}}}};
  if (edit.before && edit.before->text != item.text)
    for (auto& changes : decided.changes)
      GITMEM_CHECK(facts::strike_from_summaries({*edit.before}, changes));
  return decided;
}

result<decision<edit_report>> decide(const update_request& request, const workspace& where) {
  GITMEM_TRY(auto text, checked_text(request.text, where));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto stored, find_active(request.id, memory, where));
  if (request.shown_text && fact_text(*request.shown_text) != stored.text)
    return fail(errc::conflict,
                "{} has changed in the meantime, and now says \"{}\"; look at it and edit it again",
                stored.id, stored.text);
  const bool by_agent = where.asked_by == origin::agent;
  GITMEM_CHECK(guard_confirmed(stored, where, "change"));
  if (const auto threat = by_agent ? redact::screen(text) : std::nullopt)
    return fail(errc::refused,
                "the text tries to steer later agents ({}), so the fact is unchanged",
                name(*threat));

  facts::fact_edits edits;
  edits.revise(stored, stored);
  const auto author = !by_agent ? "human" : request.client.empty() ? "agent" : request.client;
  if (text != stored.text)
    GITMEM_CHECK(reword(stored, std::move(text), author, memory, where, edits));
  return conclude_edit({stored.id, "update", stored.text}, edits, where);
}

result<decision<edit_report>> decide(const reword_draft_request& request, const workspace& where) {
  GITMEM_CHECK(facts::require_person(where, "accept a draft"));
  GITMEM_TRY(auto text, checked_text(request.text, where));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto draft, memory.find(request.id));
  if (draft.place.shelf != fact_shelf::drafts)
    return fail(errc::invalid, "{} is no draft", draft.id);
  auto reworded = draft;
  if (text != draft.text) {
    reworded = with_words(draft, std::move(text), "human", where);
    reworded.support = draft.support;  // No former wording stays to hold it.
    tag::drop_reason(reworded.tags);
    GITMEM_CHECK(refuse_repeat(reworded, memory, where));
  }
  facts::fact_edits edits;
  edits.revise(draft, reworded);
  GITMEM_CHECK(approve(reworded, edits, memory, where));
  return decision<edit_report>{edits.changesets(where, "umx: accept 1 draft"), {edits.describe()}};
}

result<decision<edit_report>> decide(const verify_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto stored, find_active(request.id, memory, where));
  auto verified = stored;
  verified.last_verified = where.now;
  // While it is tied to code that has changed, it would stay unsaid.
  if (stored.anchor && stored.place.repo == repo_kind::project &&
      is_stale(facts::check_anchor(*stored.anchor, where.project.checkout))) {
    if (where.asked_by == origin::agent)
      return fail(errc::refused, "{} no longer has the code that {} rests on; update or forget it",
                  stored.anchor->path, stored.id);
    verified.anchor = renewed_anchor(stored, where);
  }
  facts::fact_edits edits;
  edits.revise(stored, std::move(verified));
  return conclude_edit({stored.id, "verify", iso_time(where.now)}, edits, where);
}

result<decision<edit_report>> decide(const used_request& request, const workspace& where) {
  constexpr std::size_t longest_reason = 300;
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto used, find_entry(request.id, memory, where));
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  const auto reason = shorten(one_line(redacted(request.reason)), longest_reason);
  // Uses count once a session, and without one once a day.
  const auto session = request.session.empty() ? iso_date(where.now) : redacted(request.session);
  const auto record = json::object({{"id", used.id()},
                                    {"ts", iso_time(where.now)},
                                    {"session", shorten(session, longest_reason)},
                                    {"reason", json::text_or_null(reason)}});
  const auto text = std::visit(overloaded{[](const fact& item) { return item.text; },
                                          [](const note& item) { return item.title; }},
                               used.item);
  return decision<edit_report>{
      {{used.repo, "umx: record a use", {append_line{storage::usage_log, record.dump()}}}},
      {{{change_kind::updated, used.id(), text, reason}}}};
}

}  // namespace gitmem::edit
