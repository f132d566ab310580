#include "pipeline/proposals/review/reviewer.hpp"

#include <algorithm>

#include "config/embedded.hpp"
#include "config/json.hpp"
#include "config/settings.hpp"
#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/redact/screen.hpp"

namespace gitmem::proposals::review {
namespace {

constexpr std::size_t most_facts_for_a_model = 200;

strings breaches_of(fact item, const review_case& proposed, const workspace& where,
                    const redact::redactor& redacted) {
  strings found;
  if (const auto threat = redact::screen(item.text))
    found.push_back(format("{} reads as {}", item.id, name(*threat)));
  if (redacted(item.text) != item.text)
    found.push_back(item.id + " holds a secret");
  // What fits no topic of the taxonomy is filed by its kind, and that is no breach.
  if (item.kind && item.place.topic == facts::choose_topic({}, "", item.kind))
    item.place.topic = fact_place{}.topic;
  dream::lint::findings wording;
  dream::lint::check_wording({.where = where, .rules = proposed.rules, .active = {std::move(item)}},
                             wording);
  for (const auto& finding : wording)
    if (finding.kind == lint_kind::convention)
      found.push_back(redacted(finding.message));
  return found;
}

bool contradicts(const review_case& proposed) {
  const auto facts = proposed.changes.facts.applied_to(proposed.existing);
  std::vector<fact> active;
  std::ranges::copy_if(facts, std::back_inserter(active), is_active);
  const auto is_new = [&](const fact* item) {
    const auto* edit = proposed.changes.facts.find(item->id);
    return edit != nullptr && brings_text(*edit);
  };
  return std::ranges::any_of(facts::find_conflicts(active), [&](const auto& pair) {
    return is_new(pair.first) || is_new(pair.second);
  });
}

/// Why only a person may approve it, if that is so.
strings reasons_for_a_person(const review_case& proposed) {
  strings reasons;
  const auto note = [&](bool holds, std::string_view reason) {
    if (holds)
      add_once(reasons, reason);
  };
  note(contains(proposed.labels, label::global), "holds beyond this project");
  note(contains(proposed.labels, label::principle), "changes a principle");
  note(contains(proposed.labels, label::deletion), "deletes facts");
  note(contains(proposed.labels, label::supersession), "replaces facts");
  note(contradicts(proposed), "conflicts with other facts");
  for (const auto& edit : proposed.changes.facts.all()) {
    const auto was = edit.before.value_or(fact{});
    const auto& item = subject_of(edit);
    note(!item.conflicts_with.empty(), "conflicts with other facts");
    note(edit.before && is_confirmed(was), "changes what a person confirmed");
    note(edit.before && was.text != item.text, "replaces facts");
    note(edit.restores, "brings back what was removed");
    note(was.guard != item.guard, "changes which commands are refused");
  }
  for (const auto& path : proposed.files) {
    note(path.starts_with("principles/"), "changes a principle");
    note(path == config::layout::tombstones, "deletes facts");
    note(path != config::layout::lint_report &&
             (proposed.changes.files.contains(path) || !is_governed_path(path)),
         "changes more than facts");
  }
  return reasons;
}

json brief_for_model(const review_case& proposed) {
  const auto topics =
      json::array(proposed.rules.topics, [](const auto& topic) { return topic.name; });
  auto existing = proposed.existing;
  keep_first(existing, most_facts_for_a_model);
  return json::object(
      {{"labels", proposed.labels},
       {"conventions", json::object({{"topics", topics},
                                     {"phrasing", proposed.rules.phrasing},
                                     {"project", proposed.rules.project_rules}})},
       {"existing_facts", json::array(existing, std::mem_fn(&fact::text))},
       {"changes", json::array(proposed.evidence, [&](const proposed_change& change) {
          return json::object({{"number", &change - proposed.evidence.data() + 1},
                               {"change", name(change.kind)},
                               {"text", change.text},
                               {"detail", change.detail},
                               {"quotation", change.quotation}});
        })}});
}

result<assessment> ask_model(const review_case& proposed, const workspace& where,
                             const providers::choice& model) {
  if (proposed.evidence.size() > most_facts_for_a_model)
    return assessment{{review_action::escalate, "it has too many changes for a model to read"}};
  GITMEM_TRY(const auto answer,
             providers::ask({std::string{config::embedded("govern/review-prompt.txt")},
                             brief_for_model(proposed).pretty()},
                            where, model));
  const std::string_view text = answer.text;
  const auto first = std::min(text.find('{'), text.size());
  const auto said = json::parse_or_null(text.substr(first, text.rfind('}') + 1 - first));
  const auto action = from_name<review_action>(lower(trim(said["action"].text())));
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  assessment judged{
      {.action = action.value_or(review_action::escalate),
       .reason = action ? shorten(one_line(redacted(said["reason"].text())), longest_fact)
                        : "the model gave no verdict",
       .reviewer = answer.author()}};
  for (const auto& number : said["offenders"].items())
    if (const auto n = number.count(); n >= 1 && n <= proposed.evidence.size())
      add_once(judged.offenders, proposed.evidence[n - 1].id);
  return judged;
}

}  // namespace

result<assessment> assess(const review_case& proposed, const workspace& where,
                          const providers::choice& model) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  assessment judged{{review_action::reject, "it breaks the conventions"}};
  for (const auto& edit : proposed.changes.facts.all())
    if (brings_text(edit))
      for (auto& breach : breaches_of(subject_of(edit), proposed, where, redacted)) {
        judged.verdict.violations.push_back(std::move(breach));
        add_once(judged.offenders, subject_of(edit).id);
      }
  if (!judged.offenders.empty())
    return judged;

  if (!model.provider.empty()) {
    GITMEM_TRY(judged, ask_model(proposed, where, model));
  } else if (contains(proposed.labels, label::confident)) {
    judged = {{review_action::approve, "it is a local change of high confidence"}};
  } else {
    judged = {{review_action::escalate, "its confidence is not high"}};
  }
  const bool model_objects =
      !model.provider.empty() && judged.verdict.action != review_action::approve;
  if (const auto reasons = reasons_for_a_person(proposed); !reasons.empty() && !model_objects) {
    judged.verdict.action = review_action::escalate;
    judged.verdict.reason = "it " + join(reasons, ", and ");
  }
  return judged;
}

result<providers::choice> chosen_reviewer(providers::choice named, const workspace& where) {
  named.provider =
      lower(trim(named.provider.empty() ? where.env["UMX_L2_REVIEW_PROVIDER"] : named.provider));
  if (!named.provider.empty())
    GITMEM_CHECK(providers::check_provider_name(named.provider));
  if (named.model.empty())
    named.model = where.settings.of<config::govern_settings>().l2_model;
  return named;
}

}  // namespace gitmem::proposals::review
