#pragma once

// Each reads a data set in its published layout, and says how its cases are run and scored.

#include "frontends/eval/reader.hpp"
#include "frontends/eval/suite.hpp"

/// Builds each suite from its data.
namespace gitmem::eval {

using data_path = std::optional<fs::path>;

/// `slack` is the share of each budget that is held back.
result<suite> inject_suite(const data_path& cases, double slack);
/// HotpotQA, or questions over facts.
result<suite> retrieval_suite(const data_path& cases, std::size_t top);
result<suite> beir_suite(const data_path& folder, std::size_t top);
result<suite> dream_suite(const data_path& cases);

struct question_options {
  std::size_t search_limit = 5;
  std::optional<reader> model;  ///< Without one, only retrieval is scored.
};

result<suite> longmemeval_suite(const data_path& cases, const question_options& how);
/// LongMemEval's retrieval, with a small built-in set.
result<suite> long_memory_suite(const data_path& cases, const question_options& how);
result<suite> locomo_suite(const data_path& cases, const question_options& how);
result<suite> convomem_suite(const data_path& cases, const question_options& how);

struct passage_options {
  reader model;
  std::optional<std::size_t> passages;  ///< Without a number, the model gets the whole text.
};

struct ruler_filter {
  std::string task;
  std::optional<std::size_t> context_length;
};

result<suite> longbench_suite(const data_path& cases, const passage_options& how);
result<suite> ruler_suite(const data_path& cases, const passage_options& how,
                          const ruler_filter& only);

}  // namespace gitmem::eval
