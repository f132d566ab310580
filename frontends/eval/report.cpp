#include "frontends/eval/report.hpp"

#include <cmath>

namespace gitmem::eval {
namespace {

constexpr std::size_t misses_listed = 20;
constexpr std::size_t misses_shown = 5;
constexpr std::size_t longest_detail_shown = 100;

/// Weighted means of shares.
class tally {
 public:
  void add(const outcome& scored) {
    add({"pass_rate", scored.passed ? 1.0 : 0.0});
    for (const auto& part : scored.shares)
      add(part);
  }

  figures means() const {
    figures found;
    for (const auto& [figure, sum] : sums_)
      if (sum.weight > 0)
        found[figure] = std::round(sum.value / sum.weight * 1e6) / 1e6;
    return found;
  }

 private:
  void add(const share& part) {
    auto& sum = sums_.try_emplace(part.figure, share{.weight = 0}).first->second;
    sum.value += part.value;
    sum.weight += part.weight;
  }

  std::map<std::string, share> sums_;
};

json figures_to_json(const figures& values) {
  return json::object({values.begin(), values.end()});
}

std::vector<finished_trial> first_misses(const report& made, std::size_t most) {
  std::vector<finished_trial> misses;
  for (const auto& each : made.trials)
    if (!each.scored.passed && misses.size() < most)
      misses.push_back(each);
  return misses;
}

std::size_t count_passed(const report& made) {
  return static_cast<std::size_t>(
      std::ranges::count_if(made.trials, [](const auto& each) { return each.scored.passed; }));
}

invocation::row figures_row(std::string_view title, const figures& values, const figures& columns) {
  invocation::row cells{one_line(title)};
  for (const auto& [figure, overall] : columns)
    cells.emplace_back(values.contains(figure) ? format("{:.3f}", values.at(figure)) : "");
  return cells;
}

/// A dotted name reaches into the report, as `by_group.bridge.pass_rate` does.
std::optional<double> figure_at(json at, std::string_view name) {
  for (const auto key : split(name, "."))
    at = at[key];
  return at.number();
}

}  // namespace

strings report::shortfalls() const {
  strings below;
  for (const auto& [figure, bar] : bars)
    if (overall.contains(figure) && overall.at(figure) < bar)
      below.push_back(format("{} is {:.3f}, below {}", figure, overall.at(figure), bar));
  return below;
}

report sum_up(const suite& cases, std::vector<finished_trial> trials) {
  tally all;
  std::map<std::string, tally> groups;
  for (const auto& each : trials) {
    all.add(each.scored);
    if (!each.group.empty())
      groups[each.group].add(each.scored);
  }
  report made{cases.name, cases.method, std::move(trials), all.means(), {}, cases.bars};
  for (const auto& [group, sums] : groups)
    made.by_group[group] = sums.means();
  return made;
}

json trial_to_json(const finished_trial& finished) {
  json::members shares;
  for (const auto& [figure, value, weight] : finished.scored.shares)
    shares.emplace_back(figure, json::array({value, weight}));
  return json::object({{"id", finished.id},
                       {"group", finished.group},
                       {"passed", finished.scored.passed},
                       {"shares", json::object(shares)},
                       {"detail", finished.scored.detail}});
}

finished_trial trial_from_json(const json& saved) {
  finished_trial finished{saved["id"].text(),
                          saved["group"].text(),
                          {saved["passed"].boolean().value_or(false), {}, saved["detail"].text()}};
  for (const auto& [figure, part] : saved["shares"].entries())
    if (const auto numbers = part.items(); numbers.size() == 2)
      finished.scored.shares.push_back(
          {figure, numbers[0].number().value_or(0), numbers[1].number().value_or(0)});
  return finished;
}

json report_to_json(const report& made) {
  json::members members{{"suite", made.suite},
                        {"status", made.shortfalls().empty() ? "ok" : "failed"},
                        {"total", made.trials.size()},
                        {"passed", count_passed(made)}};
  members.insert(members.end(), made.overall.begin(), made.overall.end());
  json::members groups;
  for (const auto& [group, values] : made.by_group)
    groups.emplace_back(group, figures_to_json(values));
  members.insert(members.end(),
                 {{"by_group", json::object(groups)},
                  {"bars", figures_to_json(made.bars)},
                  {"shortfalls", made.shortfalls()},
                  {"method", json::object(made.method)},
                  {"failures", json::array(first_misses(made, misses_listed), trial_to_json)}});
  return json::object(members);
}

void show(const report& made, const invocation::output& out) {
  strings heading{made.suite};
  for (const auto& [figure, value] : made.overall)
    heading.push_back(figure);
  std::vector<invocation::row> rows{figures_row("all", made.overall, made.overall)};
  for (const auto& [group, values] : made.by_group)
    rows.push_back(figures_row(group, values, made.overall));
  out.table(heading, rows);
  out.line(format("\n{} of {} passed.", count_passed(made), counted(made.trials.size(), "case")));
  for (const auto& miss : first_misses(made, misses_shown))
    out.cells({{"  " + one_line(miss.id), invocation::style::dim},
               shorten(one_line(miss.scored.detail), longest_detail_shown)});
  for (const auto& shortfall : made.shortfalls())
    out.line("Failed: " + shortfall, invocation::style::red);
}

result<std::vector<movement>> compare(const json& baseline, const json& candidate,
                                      const strings& named, double tolerance) {
  if (baseline["suite"].text() != candidate["suite"].text())
    return fail(errc::invalid, "the baseline is a report of '{}', and the candidate one of '{}'",
                baseline["suite"].text(), candidate["suite"].text());
  auto names = named;
  if (names.empty())
    for (const auto& [key, value] : baseline.entries())
      if (value.number() && candidate[key].number() && key != "total" && key != "passed")
        names.push_back(key);
  if (names.empty())
    return fail(errc::invalid, "the two share no figure; expected reports of 'gitmem eval'");
  std::vector<movement> moved;
  for (const auto& name : names) {
    const auto before = figure_at(baseline, name);
    const auto after = figure_at(candidate, name);
    if (!before || !after)
      return fail(errc::not_found, "the {} has no figure '{}'", before ? "candidate" : "baseline",
                  name);
    constexpr double rounding = 1e-9;
    moved.push_back({name, *before, *after, *before - *after > tolerance + rounding});
  }
  return moved;
}

json movements_to_json(const std::vector<movement>& moved) {
  const auto metrics = json::array(moved, [](const movement& each) {
    return json::object({{"metric", each.figure},
                         {"baseline", each.baseline},
                         {"candidate", each.candidate},
                         {"delta", std::round((each.candidate - each.baseline) * 1e6) / 1e6},
                         {"regressed", each.regressed}});
  });
  return json::object(
      {{"status", std::ranges::any_of(moved, &movement::regressed) ? "failed" : "ok"},
       {"metrics", metrics}});
}

}  // namespace gitmem::eval
