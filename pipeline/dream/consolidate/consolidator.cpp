#include "pipeline/dream/consolidate/consolidator.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/needs.hpp"
#include "pipeline/facts/precedence.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/redact/redactor.hpp"

namespace gitmem::dream::consolidate {
namespace {

constexpr std::string_view under_review = "review";

bool waits_for(const fact& item, std::string_view code) {
  return contains(item.tags, tag::for_reason(code));
}

}  // namespace

void consolidator::resume(const std::vector<facts::fact_edit>& under_review) {
  for (const auto& edit : under_review)
    facts_.resume(edit);
}

result<void> consolidator::write_back_hand_edits() {
  GITMEM_TRY(const auto edited, facts_.hand_edited());
  if (edited.empty())
    return {};
  GITMEM_TRY(const auto redact, redact::redactor::of(where_));
  for (const auto& item : edited) {
    auto after = item;
    if (item.place.scope != fact_scope::project_secret) {
      after.text = redact(item.text);
      facts::annotate(after);
      facts::note_needs(after, where_);
    }
    after.hand_edited = false;
    facts_.revise(item, std::move(after));
  }
  return {};
}

result<void> consolidator::take(const extract::findings& found) {
  supported_.clear();
  for (const auto& each : found.suggestions)
    GITMEM_CHECK(take(each));
  return retract_unsupported(found.session, found.whole_from);
}

result<void> consolidator::take(const extract::suggestion& suggested) {
  switch (suggested.does) {
    case extract::effect::updates:
      return replace_value(suggested.proposed);
    case extract::effect::withdraws:
      return withdraw(suggested.proposed);
    case extract::effect::completes:
      return complete(suggested.proposed);
    case extract::effect::asserts:
      break;
  }
  return assert_fact(suggested.proposed, suggested.is_news);
}

result<void> consolidator::replace_value(fact item) {
  supported_.insert(item.id);
  GITMEM_TRY(auto rivals, facts::outdated_by(item, true, facts_));
  std::erase_if(rivals, [](const facts::outdated& rival) {
    return !is_active(rival.held) || !facts::has_earned_its_place(rival.held) ||
           rival.held.kind == fact_kind::command || rival.held.kind == fact_kind::fix;
  });
  if (rivals.empty())
    return {};
  if (rivals.back().held.kind == fact_kind::rule)
    item.kind = fact_kind::rule;
  return assert_fact(std::move(item), true);
}

result<void> consolidator::take_arrived(const extract::findings& found) {
  for (const auto& [proposed, does, is_news] : found.suggestions) {
    // Only a checkout can tell that what such a fact describes is ignored by git, and so private.
    const bool may_be_private = where_.project.checkout.empty() && !proposed.cues.paths.empty();
    if (does == extract::effect::asserts && is_active(proposed) && !may_be_private &&
        proposed.place.repo == repo_kind::project)
      GITMEM_CHECK(assert_fact(proposed, is_news));
  }
  return {};
}

result<void> consolidator::assert_fact(fact item, bool is_news) {
  GITMEM_TRY(const auto known, facts_.with_id(item.id));
  if (known) {
    supported_.insert(known->id);
    if (facts::is_dreamed_by_an_earlier_release(*known))
      return take_over(*known, item);
    // The session has grown, and now bears out what was a doubt.
    if (is_draft(*known) && !is_draft(item) && known->superseded_by.empty() &&
        !waits_for(*known, under_review) && !facts::rests_on_a_model(*known))
      return promote(*known, *known);
    return {};
  }
  if (std::ranges::any_of(graveyards_,
                          [&](const auto& graveyard) { return graveyard.holds(item); }))
    return {};
  GITMEM_TRY(const auto twin, facts::restated_by(item, facts_));
  if (twin)
    return facts::is_dreamed_by_an_earlier_release(*twin) ? take_over(*twin, item)
                                                          : merge(*twin, item);
  return add(std::move(item), is_news);
}

result<void> consolidator::add(fact item, bool is_news) {
  supported_.insert(item.id);
  if (where_.settings.dream_review && is_active(item)) {
    item.place.shelf = fact_shelf::drafts;
    item.tags.push_back(tag::for_reason(under_review));
  }
  if (is_active(item)) {
    GITMEM_CHECK(settle(item, is_news));
    facts::note_needs(item, where_);
  }
  facts_.add(std::move(item));
  return {};
}

result<void> consolidator::take_over(const fact& old, const fact& fresh) {
  supported_.insert(old.id);
  if (!is_active(fresh) || !old.superseded_by.empty())
    return {};
  auto after = facts::with_support(old, fresh);
  after.from.extracted_by = fresh.from.extracted_by;
  after.kind = fresh.kind;
  after.subject = fresh.subject;
  after.value = fresh.value;
  after.cues = fresh.cues;
  facts::note_needs(after, where_);
  if (is_draft(old))
    return promote(old, std::move(after));
  facts_.revise(old, std::move(after));
  return {};
}

result<void> consolidator::merge(const fact& holder, const fact& restatement) {
  supported_.insert(holder.id);
  if (!holder.superseded_by.empty() || restatement.place.shelf == fact_shelf::quarantine)
    return {};
  // A doubtful restatement is no evidence for a fact.
  auto after = is_draft(restatement) && !is_draft(holder)
                   ? holder
                   : facts::with_support(holder, restatement);
  if (restatement.anchor && holder.anchor && restatement.created > holder.created)
    after.anchor = restatement.anchor;
  if (is_draft(holder) && !is_draft(restatement))
    return promote(holder, std::move(after));
  facts_.revise(holder, std::move(after));
  return {};
}

result<void> consolidator::promote(const fact& draft, fact after) {
  if (!where_.settings.dream_review && !waits_for(draft, under_review)) {
    facts::activate(after);
    GITMEM_CHECK(settle(after));
    facts::note_needs(after, where_);
  }
  facts_.revise(draft, std::move(after));
  return {};
}

result<void> consolidator::settle(fact& item, bool is_news) {
  GITMEM_TRY(const auto rivals, facts::rivals_of(item, is_news, facts_));
  for (const auto& rival : rivals)
    decide(item, rival);
  return {};
}

void consolidator::decide(fact& item, const facts::outdated& rival) {
  auto other = rival.held;
  const auto outcome = facts::judge(item, other, where_);
  facts::settle(item, other, outcome);
  if (outcome == facts::verdict::newcomer_wins)
    for (const auto& text : rival.remainder)
      keep_remainder(rival.held, text);
  if (outcome != facts::verdict::holder_wins)
    facts_.revise(rival.held, std::move(other));
}

void consolidator::keep_remainder(fact whole, const std::string& text) {
  whole.id = derived_id(whole.created, whole.id + wording_key(text));
  whole.text = text;
  whole.subject.clear();
  whole.revised.reset();
  whole.from.extracted_by = "consolidate";
  facts::annotate(whole);
  facts_.add(std::move(whole));
}

result<void> consolidator::withdraw(const fact& words) {
  GITMEM_TRY(const auto rules, facts::withdrawn_by(words, facts_));
  for (const auto& rule : rules)
    if (!is_confirmed(rule) && !where_.settings.dream_review)
      facts_.remove(rule, removal_reason::withdraw);
    else
      GITMEM_CHECK(dispute(rule, words));
  return {};
}

result<void> consolidator::dispute(const fact& rule, fact words) {
  supported_.insert(words.id);
  GITMEM_TRY(const auto known, facts_.with_id(words.id));
  if (known || graveyards_.front().holds(words))
    return {};
  if (where_.settings.dream_review) {
    words.place.shelf = fact_shelf::drafts;
    words.tags.push_back(tag::for_reason(under_review));
    facts::wait_to_replace(words, rule.id);
  } else {
    decide(words, {rule});
  }
  facts_.add(std::move(words));
  return {};
}

result<void> consolidator::complete(const fact& report) {
  GITMEM_TRY(const auto tasks, facts_.open_tasks());
  for (const auto& task : tasks) {
    const auto& seen = report.support.front();
    const bool is_later = !task.support.empty() && task.support.back().session == seen.session
                              ? task.support.back().event < seen.event
                              : last_supported(task) < seen.time;
    if (!is_later || !facts::is_same_work(task.text, report.text))
      continue;
    auto done = task;
    done.task = task_status::resolved;
    done.last_verified = seen.time;
    facts_.revise(task, std::move(done));
  }
  return {};
}

result<void> consolidator::retract_unsupported(const std::string& session, std::size_t from_event) {
  GITMEM_TRY(const auto held, facts_.from_session(session));
  for (const auto& item : held) {
    if (supported_.contains(item.id) || !item.from.extracted_by.starts_with(facts::stated_prefix) ||
        is_confirmed(item) || item.verified > verification::corroborated ||
        !item.superseded_by.empty())
      continue;
    if (const auto seen = std::ranges::find(item.support, session, &evidence::session);
        from_event > (seen == item.support.end() ? 0 : seen->event))
      continue;
    if (auto rest = facts::without_support(item, session); !rest.support.empty()) {
      facts_.revise(item, std::move(rest));
      continue;
    }
    facts_.remove(item, removal_reason::retract);
    GITMEM_CHECK(forget_links_to(item));
  }
  return {};
}

result<void> consolidator::forget_links_to(const fact& gone) {
  auto ids = gone.conflicts_with;
  add_once(ids, gone.supersedes);
  for (const auto& id : ids) {
    GITMEM_TRY(const auto other, facts_.with_id(id));
    if (!other)
      continue;
    auto after = *other;
    facts::drop_mentions(after, {gone.id});
    facts::skip_removed_successors(after, {{gone.id, ""}});
    facts_.revise(*other, std::move(after));
  }
  return {};
}

}  // namespace gitmem::dream::consolidate
