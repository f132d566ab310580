#include <algorithm>

#include "config/embedded.hpp"
#include "pipeline/dream/model/answers.hpp"
#include "pipeline/dream/model/questions.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/trust.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::dream::model {
namespace {

constexpr std::size_t cases_of_a_question = 40;
constexpr std::size_t tokens_of_a_verdict = 20;

/// A fact, or two facts in conflict.
struct open_case {
  fact first;
  std::optional<fact> second;

  /// New evidence makes a new case.
  std::string key() const {
    return format(
        "{:x}", stable_hash(format("{} {} {} {}", first.id, first.support.size(),
                                   second ? second->id : "", second ? second->support.size() : 0)));
  }
};

/// The fact with the turn of its latest evidence. Empty if it may not be shown.
std::string describe_for_a_judge(const fact& item, const private_filter& filter,
                                 const workspace& where) {
  const auto text = is_confidential(item.place) ? "" : filter.cleared(item.text);
  if (text.empty())
    return "";
  auto described = format("{} (as of {})\n", text, iso_date(last_supported(item)));
  const auto file = item.support.empty()
                        ? std::nullopt
                        : storage::find_session(where.repo(), item.support.back().session);
  if (!file)
    return described;
  if (auto stored = storage::read_session(where.repo(), *file)) {
    const auto source = filter.redacted(std::move(*stored));
    described += render(lines_around(episodes::read_story(source, where.project.checkout),
                                     item.support.back().event, filter));
  }
  return described;
}

std::string present(const open_case& matter, const private_filter& filter, const workspace& where) {
  const auto first = describe_for_a_judge(matter.first, filter, where);
  if (!matter.second)
    return first.empty() ? "" : "FACT\n" + first;
  const auto second = describe_for_a_judge(*matter.second, filter, where);
  return first.empty() || second.empty() ? ""
                                         : format("CONFLICT\nFirst: {}Second: {}", first, second);
}

std::optional<gather::model_ruling> ruling_on(const open_case& matter, std::string_view verdict,
                                              const std::string& model) {
  if (!matter.second)
    return verdict == "keep" || verdict == "drop"
               ? std::optional{gather::model_ruling{matter.first.id, verdict == "keep", "", model}}
               : std::nullopt;
  const auto& winner = verdict == "first" ? matter.first : *matter.second;
  const auto& loser = verdict == "first" ? *matter.second : matter.first;
  if ((verdict != "first" && verdict != "second") || facts::is_above_models(loser))
    return std::nullopt;
  return gather::model_ruling{winner.id, true, loser.id, model};
}

result<understood> understand_judging(const std::vector<open_case>& cases, std::string_view answer,
                                      const std::string& model) {
  GITMEM_TRY(const auto read, object_in(answer, "verdicts"));
  const auto verdicts = read["verdicts"].items();
  understood outcome;
  for (std::size_t n = 0; n < cases.size(); ++n) {
    const auto given = std::ranges::find_if(verdicts, [&](const json& item) {
      return trim(item["case"].dump(), "\"") == std::to_string(n + 1);
    });
    if (given == verdicts.end())
      continue;
    if (auto ruling = ruling_on(cases[n], lower(trim((*given)["verdict"].text())), model))
      outcome.given.rulings.push_back(std::move(*ruling));
  }
  return outcome;
}

std::optional<inquiry> inquiry_into(std::vector<open_case> waiting, const bookmarks& marks,
                                    const material& from) {
  std::vector<open_case> cases;
  std::string text;
  for (auto& matter : waiting) {
    const auto shown =
        marks.judged.contains(matter.key()) ? "" : present(matter, from.filter, from.where);
    if (cases.size() == cases_of_a_question ||
        (!cases.empty() && text.size() + shown.size() > from.bytes))
      break;
    if (!shown.empty()) {
      cases.push_back(std::move(matter));
      text += format("Case {}: {}\n", cases.size(), shown);
    }
  }
  if (cases.empty())
    return std::nullopt;
  return inquiry{{.instructions = std::string{config::embedded("models/judge.md")},
                  .text = std::move(text),
                  .longest_answer = tokens_of_a_verdict * (cases.size() + 1)},
                 [cases](std::string_view answer, const std::string& model) {
                   return understand_judging(cases, answer, model);
                 },
                 [cases](bookmarks& into) {
                   for (const auto& matter : cases)
                     into.judged.insert(matter.key());
                 }};
}

}  // namespace

result<std::optional<inquiry>> next_conflicts(const bookmarks& marks, const material& from) {
  std::vector<open_case> cases;
  GITMEM_TRY(const auto conflicts, facts::open_conflicts(from.memory));
  for (const auto& [first, second] : conflicts)
    if (!facts::is_above_models(first) || !facts::is_above_models(second))
      cases.push_back({first, second});
  return inquiry_into(std::move(cases), marks, from);
}

result<std::optional<inquiry>> next_old_facts(const bookmarks& marks, const material& from) {
  std::vector<open_case> cases;
  GITMEM_TRY(auto stored, from.memory.facts({}, repo_kind::project));
  for (auto& item : stored)
    if (facts::is_dreamed_by_an_earlier_release(item) && facts::is_open_to_models(item) &&
        !facts::rests_on_a_model(item))
      cases.push_back({std::move(item)});
  return inquiry_into(std::move(cases), marks, from);
}

}  // namespace gitmem::dream::model
