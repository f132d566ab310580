#include "frontends/cli/commands/eval_suite.hpp"
#include "frontends/eval/suites.hpp"

namespace gitmem::cli {
namespace {

constexpr std::size_t passages_by_default = 20;

/// A `--min-…` flag.
struct bar_flag {
  std::string flag;
  std::string figure;
  std::optional<double> least;

  void declare(options& flags) {
    flags.value(
        flag, least,
        format("Fail if {} is lower{}", figure, least ? format(" (default {})", *least) : ""));
  }

  result<eval::suite> set_on(result<eval::suite> made) const {
    if (made && least)
      made->bars[figure] = *least;
    return made;
  }
};

bar_flag pass_rate_flag(std::optional<double> by_default = 1) {
  return {"--min-pass-rate", "pass_rate", by_default};
}

class model_flags {
 public:
  void declare(options& flags) {
    flags.value("--provider", model_.answers.provider, "Who answers, such as claude-cli or openai");
    flags.value("--model", model_.answers.model, "Its model");
  }
  void declare_history(options& flags) {
    flags.value("--history-format", model_.shown_as, "How the model is shown sessions");
  }
  void declare_judge(options& flags) {
    flags.value("--judge-provider", model_.judges.provider, "Who judges; by default who answers");
    flags.value("--judge-model", model_.judges.model, "Its model");
  }

  bool is_wanted() const {
    return !(model_.answers.provider + model_.answers.model + model_.judges.provider).empty();
  }

  /// A run can cost much, so it takes a provider only by name.
  result<eval::reader> chosen(const context& here) const {
    auto model = model_;
    if (model.answers.provider.empty())
      return fail(errc::usage, "answering needs a model; name one, as with --provider claude-cli");
    if (model.judges.provider.empty())
      model.judges = {model.answers.provider,
                      model.judges.model.empty() ? model.answers.model : model.judges.model};
    GITMEM_CHECK(providers::check_provider_name(model.answers.provider));
    GITMEM_CHECK(providers::check_provider_name(model.judges.provider));
    GITMEM_TRY(model.user, config::find_workspace(here.env, here.cwd));
    return model;
  }

 private:
  eval::reader model_;
};

class inject_suite_command final : public suite_command {
  void declare_own(options& flags) override {
    bar_.declare(flags);
    flags.value("--disclosure-slack-pct", slack_, "The share of each budget to hold back");
  }
  result<eval::suite> build(context& /*here*/) override {
    return bar_.set_on(eval::inject_suite(how_.cases, slack_.value_or(0)));
  }

  bar_flag bar_ = pass_rate_flag();
  std::optional<double> slack_;
};

class ranking_suite_command final : public suite_command {
 public:
  using builder = result<eval::suite> (*)(const eval::data_path&, std::size_t);

  ranking_suite_command(builder make, std::size_t top, bar_flag bar)
      : make_{make}, top_{top}, bar_{std::move(bar)} {}

 private:
  void declare_own(options& flags) override {
    bar_.declare(flags);
    flags.value("--top-k", top_, format("Results that count (default {})", top_));
  }
  result<eval::suite> build(context& /*here*/) override {
    return bar_.set_on(make_(how_.cases, top_));
  }

  builder make_;
  std::size_t top_;
  bar_flag bar_;
};

class dream_suite_command final : public suite_command {
  void declare_own(options& flags) override {
    for (auto& bar : bars_)
      bar.declare(flags);
  }
  result<eval::suite> build(context& /*here*/) override {
    auto made = eval::dream_suite(how_.cases);
    for (const auto& bar : bars_)
      made = bar.set_on(std::move(made));
    return made;
  }

  std::vector<bar_flag> bars_{{"--min-recall", "recall"},     {"--min-precision", "precision"},
                              {"--min-kept-out", "kept_out"}, {"--min-delivery", "delivery"},
                              {"--min-silence", "silence"},   {"--min-safety", "safety", 1}};
};

enum class answering { never, scored, judged, always_judged };

class talk_suite_command final : public suite_command {
 public:
  using builder = result<eval::suite> (*)(const eval::data_path&, const eval::question_options&);

  talk_suite_command(builder make, answering answers, bar_flag bar)
      : make_{make}, answers_{answers}, bar_{std::move(bar)} {}

 private:
  void declare_own(options& flags) override {
    bar_.declare(flags);
    flags.value("--search-limit", asking_.search_limit,
                "Sessions found for a question (default 5)");
    if (answers_ == answering::never)
      return;
    model_.declare(flags);
    model_.declare_history(flags);
    if (answers_ != answering::scored)
      model_.declare_judge(flags);
  }

  result<eval::suite> build(context& here) override {
    if (model_.is_wanted() || answers_ == answering::always_judged ||
        (answers_ == answering::scored && bar_.least > 0)) {
      GITMEM_TRY(asking_.model, model_.chosen(here));
      if (answers_ == answering::judged)
        bar_.least = bar_.least.value_or(1);
    }
    return bar_.set_on(make_(how_.cases, asking_));
  }

  builder make_;
  answering answers_;
  bar_flag bar_;
  eval::question_options asking_;
  model_flags model_;
};

class passage_suite_command : public suite_command {
 protected:
  void declare_own(options& flags) override {
    model_.declare(flags);
    const auto limit = flags.value("--search-limit", passages_,
                                   format("Passages found for a question (default {})", passages_));
    flags.flag("--whole", whole_, "Give the model the whole text, as a baseline").excludes(limit);
  }

  result<eval::passage_options> reading(const context& here) const {
    GITMEM_TRY(auto model, model_.chosen(here));
    return eval::passage_options{std::move(model),
                                 whole_ ? std::nullopt : std::optional{passages_}};
  }

 private:
  model_flags model_;
  std::size_t passages_ = passages_by_default;
  bool whole_ = false;
};

class longbench_command final : public passage_suite_command {
  void declare_own(options& flags) override {
    passage_suite_command::declare_own(flags);
    bar_.declare(flags);
  }
  result<eval::suite> build(context& here) override {
    GITMEM_TRY(const auto how, reading(here));
    return bar_.set_on(eval::longbench_suite(how_.cases, how));
  }

  bar_flag bar_{"--min-accuracy", "accuracy"};
};

class ruler_command final : public passage_suite_command {
  void declare_own(options& flags) override {
    passage_suite_command::declare_own(flags);
    bar_.declare(flags);
    flags.value("--task", only_.task, "Only this task, such as niah_single_1");
    flags.value("--context-length", only_.context_length, "Only texts of this many tokens");
  }
  result<eval::suite> build(context& here) override {
    GITMEM_TRY(const auto how, reading(here));
    return bar_.set_on(eval::ruler_suite(how_.cases, how, only_));
  }

  bar_flag bar_{"--min-average-score", "average_score"};
  eval::ruler_filter only_;
};

}  // namespace
void add_eval_commands(command_table& table) {
  const auto about = [](std::string_view suite, std::string summary, std::string_view flags) {
    return command_info{format("eval {}", suite), command_group::store, std::move(summary),
                        std::string{trim(format("gitmem eval {} {}", suite, flags))}};
  };
  table.add_parent({"eval", command_group::store, "Measure memory's quality, in a throw-away home",
                    "gitmem eval dream"});
  table.add<dream_suite_command>(
      about("dream", "What is learned from sessions, and what hooks hand back", "--cases cases/"));
  table.add<inject_suite_command>(about("inject", "Which facts lead the block for a prompt", ""));
  table.add<ranking_suite_command>(about("retrieval", "Search among facts, or HotpotQA's sentences",
                                         "--cases hotpot_dev_distractor_v1.json --min-pass-rate 0"),
                                   eval::retrieval_suite, std::size_t{5}, pass_rate_flag());
  table.add<ranking_suite_command>(about("beir", "Search in a BEIR corpus", "--cases scifact/"),
                                   eval::beir_suite, std::size_t{10},
                                   bar_flag{"--min-ndcg-at-10", "ndcg_at_10"});
  table.add<talk_suite_command>(
      about("long-memory", "Search among sessions in LongMemEval's layout", ""),
      eval::long_memory_suite, answering::never, pass_rate_flag());
  table.add<talk_suite_command>(
      about("longmemeval", "LongMemEval: retrieval and, with --provider, judged answers",
            "--cases longmemeval_s_cleaned.json --out-dir results"),
      eval::longmemeval_suite, answering::judged, pass_rate_flag(std::nullopt));
  table.add<talk_suite_command>(
      about("locomo", "LoCoMo: retrieval and, with --provider, the F1 of answers",
            "--cases locomo10.json"),
      eval::locomo_suite, answering::scored, bar_flag{"--min-average-f1", "average_f1"});
  table.add<talk_suite_command>(
      about("convomem", "ConvoMem: judged answers",
            "--cases evidence_questions/ --provider claude-cli --out-dir results"),
      eval::convomem_suite, answering::always_judged, pass_rate_flag(std::nullopt));
  table.add<longbench_command>(about("longbench-v2", "LongBench v2: choices from found passages",
                                     "--cases data.json --provider codex-cli --out-dir results"));
  table.add<ruler_command>(about("ruler", "RULER: answers from found passages",
                                 "--cases 4096/data --provider codex-cli --out-dir results"));
}

}  // namespace gitmem::cli
