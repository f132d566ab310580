#pragma once

#include <functional>

#include "frontends/eval/dataset.hpp"
#include "frontends/eval/scratch_home.hpp"

/// What a suite is, and how its trials are run.
namespace gitmem::eval {

/// A case's part of a figure, which is the sum of all parts over the sum of all weights.
struct share {
  std::string figure;
  double value = 0;
  double weight = 1;
};

struct outcome {
  bool passed = false;
  std::vector<share> shares;
  std::string detail;  ///< What was found or answered, for whoever looks into a miss.
};

struct trial {
  std::string id;
  std::string group;  ///< Such as the kind of question; each group gets figures of its own.
  std::function<result<outcome>(scratch_home&)> run;
};

/// Trials that ask one store.
struct haystack {
  std::function<result<void>(scratch_home&)> fill = [](scratch_home&) { return result<void>{}; };
  std::vector<trial> trials;
};

struct suite {
  std::string name;
  std::vector<haystack> haystacks;
  /// The least value of a figure, `pass_rate` included, at which the status is `ok`.
  std::map<std::string, double> bars;
  /// The choices that results depend on. They are reported, and a run resumes only under the same.
  json::members method;

  /// Adds a digest of the data to the method.
  void note_data(const std::vector<data_file>& files);
};

/// The flags that every suite has.
struct run_options {
  std::optional<fs::path> cases;
  std::optional<fs::path> out_dir;
  std::string only_case;
  std::size_t every = 1;
  std::size_t jobs = 2;
  std::optional<workspace> with_encoder_of;  ///< Without one, search is lexical.
};

struct finished_trial {
  std::string id;
  std::string group;
  outcome scored;
};

/// Runs each haystack in a home of its own. With `out_dir`, every finished trial is saved there at
/// once, and those of an earlier run of the same method are not repeated.
result<std::vector<finished_trial>> run_trials(const suite& cases, const run_options& how,
                                               invocation::context& here);

/// The share of the wanted items that were found.
double recall_of(const strings& found, const strings& wanted);

}  // namespace gitmem::eval
