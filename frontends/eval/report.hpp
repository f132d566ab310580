#pragma once

#include "frontends/eval/suite.hpp"

/// Sums up, prints and compares the results of suites.
namespace gitmem::eval {

/// By name. `pass_rate` is always among them.
using figures = std::map<std::string, double>;

struct report {
  std::string suite;
  json::members method;
  std::vector<finished_trial> trials;
  figures overall;
  std::map<std::string, figures> by_group;
  figures bars;

  /// The figures that are below their bars.
  strings shortfalls() const;
};

report sum_up(const suite& cases, std::vector<finished_trial> trials);

json trial_to_json(const finished_trial& finished);
finished_trial trial_from_json(const json& saved);
json report_to_json(const report& made);
void show(const report& made, const invocation::output& out);

/// How one figure moved from one report to another. A higher figure is always the better one.
struct movement {
  std::string figure;
  double baseline = 0;
  double candidate = 0;
  bool regressed = false;
};

/// Compares the named figures of two reports or, without names, all that they share.
result<std::vector<movement>> compare(const json& baseline, const json& candidate,
                                      const strings& named, double tolerance);
json movements_to_json(const std::vector<movement>& moved);

}  // namespace gitmem::eval
