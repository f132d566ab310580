#include <ctime>
#include <numeric>

#include "bench/harness.hpp"
#include "frontends/engine_client/address.hpp"
#include "pipeline/encoder/models.hpp"
#include "pipeline/text/prose.hpp"

namespace gitmem::bench {
namespace {

struct workload {
  std::string name;
  strings texts;
};

/// Made-up words would be cut into more tokens than real ones, so these are the guide's.
result<std::vector<workload>> workloads() {
  constexpr std::size_t most_sentences = 500;
  constexpr std::size_t bytes_of_a_passage = 800;
  const auto guide = fs::path{GITMEM_SOURCE_DIR} / "docs/guide";
  strings lines;
  for (const auto& file : storage::list_files(guide, ".md")) {
    GITMEM_TRY(const auto page, storage::read_file(guide / file));
    for (const auto& each : text::sentences_of(page))
      add_once(lines, each.words.text());
  }
  keep_first(lines, most_sentences);
  strings passages{""};
  for (const auto& line : lines)
    (passages.back().size() < bytes_of_a_passage ? passages.back() : passages.emplace_back()) +=
        line + ' ';
  return std::vector<workload>{{counted(lines.size(), "sentence"), lines},
                               {counted(passages.size(), "passage"), passages}};
}

result<json> run_reference(const encoder::published_model& model, const strings& texts,
                           const fs::path& build) {
  const auto python = build / "reference/bin/python";
  GITMEM_TRY(const auto ended,
             storage::run_program(
                 {.arguments = {"env", format("HF_HOME={}", (build / "reference/hub").string()),
                                python, fs::path{GITMEM_SOURCE_DIR} / "bench/encoder_reference.py",
                                std::string{model.name}, std::string{model.revision}},
                  .input = json{texts}.dump(),
                  .timeout = std::chrono::minutes{20}}));
  if (ended.exit_code != 0)
    return fail(errc::io, "{} failed: {}", python.string(), tail_bytes(ended.err, 400));
  return json::parse(ended.out);
}

result<void> compare(const encoder::published_model& model, const encoder::sentence_encoder& ours,
                     const workload& work, const fs::path& build, std::vector<row>& rows) {
  constexpr double least_cosine = 0.99;
  using clock = std::chrono::steady_clock;
  GITMEM_TRY(const auto theirs, run_reference(model, work.texts, build));
  auto wall = seconds::max();
  auto cpu = seconds::max();
  std::vector<encoder::unit_vector> vectors;
  for (int round = 0; round < 3; ++round) {
    const auto began = clock::now();
    const auto ticks = std::clock();
    vectors = ours.encode(work.texts);
    wall = std::min<seconds>(wall, clock::now() - began);
    cpu = std::min(cpu, seconds{static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC});
  }
  double least = 1;
  for (std::size_t n = 0; const auto& expected : theirs["vectors"].items()) {
    const auto& own = vectors.at(n++);
    const auto values = expected.items();
    least = std::min(least, std::inner_product(own.begin(), own.end(), values.begin(), 0.0,
                                               std::plus{}, [](float one, const json& other) {
                                                 return one * other.number().value_or(0);
                                               }));
  }
  const auto label = format("{}, {}", model.nickname, work.name);
  say(format("{}: the least cosine is {:.4f}", label, least));
  if (least < least_cosine)
    return fail(errc::invalid, "the vectors are not those of sentence-transformers");
  rows.push_back({label, wall, "sentence-transformers", seconds{*theirs["wall"].number()}, 0.5});
  rows.push_back({"the same, CPU time", cpu, "the same", seconds{*theirs["cpu"].number()}, 0.5});
  return {};
}

}  // namespace

result<std::vector<row>> encoding() {
  const auto build = engine_client::engine_program().parent_path().parent_path();
  GITMEM_TRY(const auto works, workloads());
  const machine box;
  std::vector<row> rows;
  for (const auto& model : encoder::published_models()) {
    GITMEM_CHECK(encoder::download_model(model, config::home{box.root}, {}));
    GITMEM_TRY(const auto ours,
               encoder::sentence_encoder::open(encoder::model_path({box.root}, model.name)));
    for (const auto& work : works)
      GITMEM_CHECK(compare(model, ours, work, build, rows));
  }
  return rows;
}

}  // namespace gitmem::bench
