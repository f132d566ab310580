#include "frontends/cli/parser/command.hpp"
#include "frontends/eval/report.hpp"
#include "frontends/eval/suites.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

constexpr std::size_t results_counted = 5;

result<json> read_report(const fs::path& file) {
  GITMEM_TRY(const auto read, eval::read_data_file(file));
  auto saved = json::parse(read.content);
  if (!saved || !saved->is_object())
    return fail(errc::invalid, "{} is no JSON object; expected a report of 'gitmem eval'",
                read.name);
  return saved;
}

void show_movements(const std::vector<eval::movement>& moved, const output& out) {
  std::vector<row> rows;
  for (const auto& [figure, baseline, candidate, regressed] : moved)
    rows.push_back({one_line(figure),
                    format("{:.3f}", baseline),
                    format("{:.3f}", candidate),
                    {format("{:+.3f}{}", candidate - baseline, regressed ? " worse" : ""),
                     regressed ? style::red : style::plain}});
  out.table({"figure", "baseline", "candidate", "change"}, rows);
}

class compare_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("BASELINE", baseline_, "An earlier report").required();
    flags.value("CANDIDATE", candidate_, "The report to judge").required();
    flags.value("--metric", figures_, "Compare only this figure; may be repeated");
    flags.value("--tolerance", tolerance_, "How far a figure may fall");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto before, read_report(*baseline_));
    GITMEM_TRY(const auto after, read_report(*candidate_));
    GITMEM_TRY(const auto moved, eval::compare(before, after, figures_, tolerance_.value_or(0)));
    if (before["method"]["data"].text() != after["method"]["data"].text())
      here.out.note("The two reports were measured on different data.");
    if (here.prints_json())
      here.out.print(eval::movements_to_json(moved));
    else
      show_movements(moved, here.out);
    here.failed = std::ranges::any_of(moved, &eval::movement::regressed);
    return {};
  }

 private:
  eval::data_path baseline_;
  eval::data_path candidate_;
  strings figures_;
  std::optional<double> tolerance_;
};

/// A suite's small set and, if the user names one, its large set.
struct gated_suite {
  std::string name;
  std::function<result<eval::suite>(const eval::data_path&)> make;
  eval::data_path smoke;
  eval::data_path release;
  std::optional<double> release_bar;
  eval::data_path baseline;
};

struct gate_check {
  std::string name;
  json report;
  std::string summary;

  bool holds() const { return report["status"].text() == "ok"; }
};

class release_gate_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--out-dir", out_dir_, "Keep every report here");
    flags.value("--dream-cases", dream_.smoke, "In place of the built-in dream cases");
    flags.value("--inject-cases", inject_.smoke, "In place of the built-in inject cases");
    for (auto* each : {&long_memory_, &retrieval_}) {
      const auto flag = [&](std::string_view end) { return format("--{}-{}", each->name, end); };
      flags.value(flag("smoke-cases"), each->smoke, "In place of the built-in cases");
      flags.value(flag("release-cases"), each->release, "A large set to run as well");
      flags.value(flag("release-min-pass-rate"), each->release_bar, "Its bar (default 1)");
      flags.value(flag("baseline"), each->baseline,
                  "A report that the last set may not fall below");
    }
  }

  result<void> run(context& here) override {
    for (const auto* each : {&dream_, &inject_, &long_memory_, &retrieval_})
      GITMEM_CHECK(check(*each, here));
    here.failed = !std::ranges::all_of(checks_, &gate_check::holds);
    json::members reports;
    std::vector<row> rows;
    for (const auto& each : checks_) {
      reports.emplace_back(each.name, each.report);
      rows.push_back({{each.holds() ? "ok" : "FAILED", each.holds() ? style::green : style::red},
                      each.name,
                      each.summary});
    }
    const auto whole = json::object({{"suite", "release-gate"},
                                     {"status", here.failed ? "failed" : "ok"},
                                     {"checks", json::object(reports)}});
    if (here.prints_json())
      here.out.print(whole);
    else
      here.out.table({}, rows);
    reports.emplace_back("release-gate", whole);
    if (out_dir_)
      for (const auto& [name, saved] : reports)
        GITMEM_CHECK(storage::replace_file(*out_dir_ / (name + ".json"), saved.pretty() + '\n'));
    return {};
  }

 private:
  result<void> check(const gated_suite& gated, context& here) {
    GITMEM_CHECK(measure(gated.name, gated.make(gated.smoke), 1, here));
    if (gated.release)
      GITMEM_CHECK(measure(gated.name + "-release", gated.make(gated.release),
                           gated.release_bar.value_or(1), here));
    if (!gated.baseline)
      return {};
    GITMEM_TRY(const auto before, read_report(*gated.baseline));
    GITMEM_TRY(const auto moved, eval::compare(before, checks_.back().report, {}, 0));
    const auto fallen = std::ranges::count_if(moved, &eval::movement::regressed);
    checks_.push_back({gated.name + "-baseline", eval::movements_to_json(moved),
                       format("{} of {} fell", fallen, counted(moved.size(), "figure"))});
    return {};
  }

  /// Never resumes: a gate has to measure the program at hand.
  result<void> measure(std::string name, result<eval::suite> cases, double bar, context& here) {
    if (!cases)
      return fail(cases.error());
    cases->bars["pass_rate"] = bar;
    GITMEM_TRY(auto trials, eval::run_trials(*cases, {}, here));
    const auto made = eval::sum_up(*cases, std::move(trials));
    checks_.push_back({std::move(name), eval::report_to_json(made),
                       format("{}, pass rate {:.3f}", counted(made.trials.size(), "case"),
                              made.overall.at("pass_rate"))});
    return {};
  }

  eval::data_path out_dir_;
  gated_suite dream_{"dream", eval::dream_suite};
  gated_suite inject_{"inject",
                      [](const eval::data_path& cases) { return eval::inject_suite(cases, 0); }};
  gated_suite long_memory_{"long-memory", [](const eval::data_path& cases) {
                             return eval::long_memory_suite(cases, {});
                           }};
  gated_suite retrieval_{"retrieval", [](const eval::data_path& cases) {
                           return eval::retrieval_suite(cases, results_counted);
                         }};
  std::vector<gate_check> checks_;
};

}  // namespace

void add_gate_commands(command_table& table) {
  table.add<compare_command>({"eval compare", command_group::store,
                              "Fail if a report's figures fell below another's",
                              "gitmem eval compare old/beir.json new/beir.json --tolerance 0.005"});
  table.add<release_gate_command>({"eval release-gate", command_group::store,
                                   "Run every suite that needs no model on its small set",
                                   "gitmem eval release-gate --out-dir reports"});
}

}  // namespace gitmem::cli
