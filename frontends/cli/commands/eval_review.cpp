#include "frontends/cli/commands/eval_suite.hpp"
#include "pipeline/proposals/review/labels.hpp"
#include "pipeline/proposals/review/reviewer.hpp"

namespace gitmem::cli {
namespace {

constexpr auto review_layout =
    "[{id, bucket, expected_action, labels, files_changed, conventions, existing_facts, "
    "new_facts}]";

result<fact> fact_under_review(const eval::record& given, std::string fallback_id) {
  fact item{
      .id = given["fact_id"].is_text() ? given["fact_id"].text() : std::move(fallback_id),
      .place = {.scope = from_name<fact_scope>(given["scope"].text()).value_or(fact_scope::project),
                .topic = topic_name(given["topic"].text())},
      .strength = static_cast<int>(given["encoding_strength"].integer().value_or(strength::stated)),
      .confidence = given["confidence"].number().value_or(1),
      .tags = given["tags"].texts(),
      .conflicts_with = given["conflicts_with"].texts(),
      .supersedes = given["supersedes"].text(),
      .superseded_by = given["superseded_by"].text()};
  GITMEM_TRY(item.text, given.text("text"));
  return item;
}

result<proposals::review::review_case> review_case_of(const eval::record& given) {
  const auto conventions = given["conventions"];
  proposals::review::review_case proposed{
      .files = given["files_changed"].texts(),
      .rules = {.phrasing = conventions["phrasing_rules"].texts(),
                .project_rules = conventions["project_conventions"].texts()}};
  for (const auto& topic : conventions["topics"].texts())
    proposed.rules.topics.push_back({topic});
  for (const auto& each : given.list_or_none("existing_facts")) {
    GITMEM_TRY(auto item, fact_under_review(each, format("existing-{}", proposed.existing.size())));
    proposed.existing.push_back(std::move(item));
  }
  std::size_t count = 0;
  for (const auto& each : given.list_or_none("new_facts")) {
    GITMEM_TRY(auto item, fact_under_review(each, format("new-{}", ++count)));
    if (!item.supersedes.empty())
      add_once(proposed.labels, proposals::review::label::supersession);
    proposed.evidence.push_back({change_kind::added, item.id, item.text});
    proposed.changes.facts.add(std::move(item));
  }
  // A case's own word on confidence stands in for that of its facts.
  const auto labels = given["labels"].texts();
  const bool states_confidence = contains(join(labels, " "), "confidence:");
  for (const auto& derived :
       proposals::review::labels_for(proposed.changes, proposals::kinds::dream))
    if (!states_confidence || !derived.starts_with("confidence:"))
      add_once(proposed.labels, derived);
  for (const auto& each : labels)
    add_once(proposed.labels, each);
  return proposed;
}

class review_suite_command final : public suite_command {
  void declare_own(options& flags) override {
    flags.value("--min-pass-rate", least_, "Fail if pass_rate is lower (default 0.85)");
    flags.value("--provider", named_.provider,
                "A model to review beside the rules, such as claude-cli");
    flags.value("--model", named_.model, "Its model");
  }

  result<eval::suite> build(context& here) override {
    constexpr double least_by_default = 0.85;
    GITMEM_TRY(const auto where, config::find_workspace(here.env, here.cwd));
    GITMEM_TRY(const auto model, proposals::review::chosen_reviewer(named_, where));
    GITMEM_TRY(const auto files, eval::read_data(how_.cases, "l2-review.json"));
    GITMEM_TRY(const auto records, records_of(files, review_layout));
    eval::suite made{.name = "l2-review",
                     .bars = {{"pass_rate", least_.value_or(least_by_default)}},
                     .method = {{"reviewer", model.provider.empty() ? "rules" : model.provider},
                                {"model", model.model}}};
    made.note_data(files);
    auto& trials = made.haystacks.emplace_back().trials;
    for (const auto& given : records) {
      GITMEM_TRY(auto id, given.text("id"));
      const auto expected = from_name<review_action>(lower(trim(given["expected_action"].text())));
      if (!expected)
        return given.wrong("its expected_action is not approve, reject or escalate");
      GITMEM_TRY(const auto proposed, review_case_of(given));
      trials.push_back({std::move(id), given["bucket"].text(),
                        [=](eval::scratch_home&) -> result<eval::outcome> {
                          GITMEM_TRY(const auto judged,
                                     proposals::review::assess(proposed, where, model));
                          const auto& [action, reason, violations, reviewer] = judged.verdict;
                          return eval::outcome{.passed = action == expected,
                                               .detail = format("{}, as {}", name(action), reason)};
                        }});
    }
    return made;
  }

  std::optional<double> least_;
  providers::choice named_;
};

}  // namespace

void add_review_suite_commands(command_table& table) {
  table.add<review_suite_command>({"eval l2-review", command_group::store,
                                   "What L2 approves, rejects and escalates",
                                   "gitmem eval l2-review --provider claude-cli"});
}

}  // namespace gitmem::cli
