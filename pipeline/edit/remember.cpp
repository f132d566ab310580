#include <algorithm>

#include <re2/re2.h>

#include "messages/base/id.hpp"
#include "pipeline/dream/gather/deletions.hpp"
#include "pipeline/dream/prune/shared_rules.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/rewording.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/facts/forgetting.hpp"
#include "pipeline/facts/lessons.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/needs.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/code_index/project_git.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::edit {
namespace {

result<std::string> scope_path(const std::string& target, const workspace& where) {
  std::error_code unreadable;
  const auto path = config::path_within(fs::weakly_canonical(where.cwd / target, unreadable),
                                        where.project.checkout);
  if (!path)
    return fail(errc::invalid, "{} lies outside the project at {}", target,
                where.project.checkout.string());
  return encode_scope_path(path->string());
}

result<std::string> topic_for(const remember_request& request, const fact& item,
                              const workspace& where) {
  switch (request.scope) {
    case fact_scope::file:
    case fact_scope::folder:
      return scope_path(request.target, where);
    case fact_scope::tool:
      return topic_name(request.target);
    case fact_scope::machine:
      return topic_name(where.machine);
    default:
      break;
  }
  if (!request.topic.empty())
    return topic_name(request.topic);
  GITMEM_TRY(const auto rules, facts::read_conventions(where.repo(item.place.repo)));
  return facts::choose_topic(rules, item.text, item.kind);
}

result<fact> new_fact(const remember_request& request, const workspace& where) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  const bool by_person = where.asked_by == origin::person;
  const auto author = by_person                ? "human"
                      : request.client.empty() ? "agent"
                                               : redacted(request.client);
  const bool is_users = request.scope == fact_scope::user || request.scope == fact_scope::machine;
  fact item{.id = new_id(where.now),
            .text = fact_text(redacted(request.text)),
            .place = {is_users ? repo_kind::user : repo_kind::project, request.scope},
            .kind = request.guard.empty() ? request.kind : fact_kind::rule,
            .source = by_person ? source_type::user_prompt : source_type::llm_inference,
            .guard = request.guard,
            .from = {.tool = author, .extracted_by = "remember"},
            .created = where.now};
  for (const auto& label : request.tags)
    add_once(item.tags, redacted(label));
  auto named = request;
  named.topic = redacted(request.topic);
  if (request.scope == fact_scope::tool)
    named.target = redacted(request.target);
  GITMEM_TRY(item.place.topic, topic_for(named, item, where));
  if (!request.commit.empty()) {
    GITMEM_TRY(const auto git, storage::project_git::open(where.project.checkout, where.env));
    GITMEM_TRY(const auto hash, git.resolve(request.commit));
    item.tags.push_back(facts::commit_tag(hash));
  }
  facts::arm(item);
  facts::annotate(item);
  if (item.kind == fact_kind::task)
    item.task = task_status::open;
  facts::note_needs(item, where);
  if (by_person) {
    confirm(item, where.now);
  } else if (const auto threat = redact::screen(item.text)) {
    item.place.shelf = fact_shelf::quarantine;
    item.tags.push_back(tag::for_reason(name(*threat)));
  }
  return item;
}

/// A guard cannot be redacted and still match.
result<void> refuse_secret_in(std::string_view guard, const workspace& where) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  if (!redacted.finds_in_pattern(guard))
    return {};
  return fail(errc::refused,
              "the guard holds a secret, and would be committed; put .* in its place, or add "
              "--scope private");
}

/// Saying a thing again adds what was given this time, and never weakens it.
fact restated(fact stored, const fact& said, const workspace& where) {
  if (is_confirmed(said) && !is_confirmed(stored))
    confirm(stored, where.now);
  if (said.kind && (is_confirmed(said) || !is_confirmed(stored)))
    stored.kind = said.kind;
  if (said.task)
    stored.task = said.task;
  if (!said.guard.empty())
    stored.guard = said.guard;
  for (const auto& label : said.tags) {
    std::erase(stored.tags, label);  // Of two that give one thing a value, the last holds.
    stored.tags.push_back(label);
  }
  return stored;
}

bool is_same_place(const fact_place& stored, const fact_place& wanted) {
  return facts::reach_of(stored) == facts::reach_of(wanted) &&
         (stored.shelf == wanted.shelf || (!is_local(stored) && !is_local(wanted)));
}

}  // namespace

result<void> check_remembered(const remember_request& request, const workspace& where) {
  GITMEM_CHECK(checked_text(request.text, where));
  if (request.guard.empty())
    return {};
  GITMEM_CHECK(facts::require_person(where, "set a guard"));
  const RE2 guard{request.guard, RE2::Quiet};
  if (!guard.ok())
    return fail(errc::invalid, "the guard is no regular expression: {}", guard.error());
  if (RE2::PartialMatch("", guard))
    return fail(errc::invalid, "the guard matches empty text, so it would refuse every command");
  return is_local({.scope = request.scope}) ? result<void>{}
                                            : refuse_secret_in(request.guard, where);
}

result<decision<edit_report>> decide(const remember_request& request, const workspace& where) {
  GITMEM_CHECK(check_remembered(request, where));
  GITMEM_TRY(auto item, new_fact(request, where));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto alike,
             memory.facts({.state = storage::standing::any, .wording = wording_key(item.text)},
                          item.place.repo));
  const auto same = std::ranges::find_if(alike, [&](const fact& stored) {
    return stored.superseded_by.empty() && is_same_place(stored.place, item.place);
  });

  facts::fact_edits edits;
  if (same == alike.end()) {
    GITMEM_CHECK(facts::open_conflicts_of(item, 1, memory, edits));
    edits.add(item);
  } else {
    edits.revise(*same, item = restated(*same, item, where));
  }
  auto changes = edits.describe();
  std::erase_if(changes, [&](const fact_change& change) { return change.id != item.id; });
  if (changes.empty())
    changes.push_back({change_kind::updated, item.id, item.text, "", is_local(item.place)});
  const auto message = is_local(item.place) ? "umx: remember a private fact"
                                            : format("umx: remember {}\n\n{}", item.id, item.text);
  decision<edit_report> decided{edits.changesets(where, message), {std::move(changes)}};
  GITMEM_TRY(auto lifted, facts::lift_tombstones(item, where));
  // Its line is in the file, though the ledger has it as removed.
  if (lifted.empty() && same != alike.end() && is_active(item)) {
    GITMEM_TRY(const auto shown, memory.facts({.id = item.id, .with_secrets = true}));
    if (shown.empty())
      lifted.emplace_back(dream::gather::record_restoration(item, where));
  }
  if (!lifted.empty())
    decided.changes.insert(decided.changes.begin(), {where.repo(item.place.repo),
                                                     "umx: lift a tombstone", std::move(lifted)});
  facts::fact_edits promotions;
  GITMEM_CHECK(dream::prune::promote_shared_rules({item}, promotions, where));
  append_all(decided.changes,
             promotions.changesets(where, "umx: promote a rule of several projects"));
  append_all(decided.report.changes, promotions.describe());
  return decided;
}

}  // namespace gitmem::edit
