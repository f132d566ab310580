#include <numeric>
#include <random>

#include "messages/requests/models.hpp"
#include "pipeline/dream/model/grounding.hpp"
#include "pipeline/schedule/job_board.hpp"
#include "storage/index/vectors.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

using dream::model::voice;

/// "fact", "draft" or "dropped".
std::string fate_of(const std::string& text, const std::string& quote,
                    fact_kind kind = fact_kind::environment, const std::string& other_quote = "") {
  const std::vector<dream::model::line> lines{
      {voice::user,
       {},
       "Our ledger service talks to Postgres on port 5433, with a 30s timeout. Never use yarn in "
       "the storefront. Maybe the exports land in /srv/out. We keep three replicas of it."},
      {voice::agent, {}, "The importer always skips rows without a `vendor_id`."},
      {voice::output, {}, "error: the sandbox requires a signed manifest"},
      {voice::user, {}, "提交之前先跑一遍pytest。"},
      {voice::user, {}, "why is there no test in this PR?"}};
  strings quotes{quote};
  add_once(quotes, other_quote);
  const auto found = dream::model::ground({kind, text, quotes}, lines);
  return !found ? "dropped" : found->is_loose ? "draft" : "fact";
}

TEST_CASE("a proposal may reword, translate and join quotations, but invent none") {
  const auto rule = fact_kind::rule;
  CHECK(fate_of("Run pytest before committing.", "提交之前先跑一遍pytest", rule) == "fact");
  CHECK(fate_of("Run jest before committing.", "提交之前先跑一遍pytest", rule) == "dropped");
  CHECK(fate_of("Include tests in all PRs.", "why is there no test in this PR?", rule) == "fact");
  CHECK(fate_of("Add a pytest test to each PR.", "no test in this PR", rule, "先跑一遍pytest") ==
        "fact");
  CHECK(fate_of("Include tests in all PRs.", "no test in this PR", rule, "every PR needs a test") ==
        "dropped");
  CHECK(fate_of("Skip rows without a test.", "no test in this PR", rule, "always skips rows") ==
        "dropped");
}

TEST_CASE("a proposal stands only on a quotation that has its names and numbers") {
  const std::string quote = "ledger service talks to Postgres on port 5433";
  CHECK(fate_of("The ledger service uses Postgres on port 5433.", quote) == "fact");
  CHECK(fate_of("The ledger service uses Postgres on port `5433`.",
                "USER: Our  LEDGER service talks to “Postgres” on port 5433") == "fact");
  CHECK(fate_of("The ledger service has a timeout of 30 seconds.",
                quote + ", with a 30s timeout") == "fact");
  CHECK(fate_of("We keep 3 replicas.", "We keep three replicas") == "fact");
  CHECK(fate_of("Rows without a `vendor_id` are skipped by the importer.",
                "importer always skips rows without a vendor_id") == "fact");

  CHECK(fate_of("The ledger service uses Postgres on port 5432.", quote) == "dropped");
  CHECK(fate_of("The ledger service uses Postgres on port 543.",
                "ledger service talks to Postgres on port 543") == "dropped");
  CHECK(fate_of("The ledger service uses MySQL on port 5433.", quote) == "dropped");
  CHECK(fate_of("Redis serves the ledger service on port 5433.", quote) == "dropped");
  CHECK(fate_of("The ledger service has a 30s timeout.", quote) == "dropped");
  CHECK(fate_of("We keep five replicas.", "We keep three replicas") == "dropped");
  CHECK(fate_of("Never use pnpm in the storefront.", "Never use yarn in the storefront",
                fact_kind::rule) == "dropped");
  CHECK(fate_of("The ledger service uses Postgres.", "the ledger service runs on Postgres") ==
        "dropped");
  CHECK(fate_of("The ledger service uses Postgres.", "") == "dropped");
  CHECK(fate_of("The tests are slow.", quote) == "dropped");
}

TEST_CASE("a quotation cannot turn a ban, a guess or a tool's output into a fact") {
  CHECK(fate_of("Never use yarn in the storefront.", "Never use yarn in the storefront",
                fact_kind::rule) == "fact");
  CHECK(fate_of("Use yarn in the storefront.", "use yarn in the storefront", fact_kind::rule) ==
        "draft");
  CHECK(fate_of("The exports land in /srv/out.", "the exports land in /srv/out") == "draft");
  CHECK(fate_of("The sandbox requires a signed manifest.",
                "the sandbox requires a signed manifest") == "draft");
  CHECK(fate_of("The sandbox requires a signed manifest.", "the sandbox requires a signed manifest",
                fact_kind::rule) == "dropped");
}

TEST_CASE("a rule that its quotations barely touch, or that one of them forbids, is a draft") {
  const auto rule = fact_kind::rule;
  CHECK(fate_of("Wipe the archive tables after each failing test.", "no test in this PR", rule) ==
        "draft");
  CHECK(fate_of("In the storefront, install with yarn and test it.",
                "Never use yarn in the storefront", rule, "no test in this PR") == "draft");
}

TEST_CASE("a model's JSON is found inside its prose") {
  using dream::model::reading_answer_in;
  CHECK(must(reading_answer_in(
                 "Sure:\n```json\n{\"facts\":[{\"kind\":\"Trap\",\"text\":\"a\"}]}\n```"))
            .facts.at(0)
            .kind == fact_kind::fix);
  CHECK(must(reading_answer_in(R"([{"kind":"code","quote":"a"}])")).facts.at(0).quotes ==
        strings{"a"});
  CHECK(must(reading_answer_in(R"({"facts":[],"one_offs":"F1"})")).one_offs == strings{"F1"});
  CHECK_FALSE(reading_answer_in("I cannot help with that."));
  CHECK_FALSE(reading_answer_in(R"({"facts":[{"kind":"rule","quotes":["cut off here"])"));
}

TEST_CASE("a job that waits for a provider takes no other job's turn") {
  schedule::job_board board{1};
  for (const auto* id : {"first", "second"})
    board.add({.id = id, .request = dream_request{}, .in_background = true, .project = "shop"});
  CHECK(board.start_next()->id == "first");
  CHECK_FALSE(board.start_next());
  board.reached("first", {"shop", std::string{waiting_for_a_model}});
  CHECK(board.start_next());
}

TEST_CASE("quantised vectors keep their cosines, at any length") {
  const temp_folder folder;
  std::mt19937 random{7};
  std::normal_distribution<float> spread;
  for (const std::size_t dimensions : {3U, 32U, 100U, 384U, 3072U}) {
    std::vector<std::vector<float>> vectors(20, std::vector<float>(dimensions));
    storage::vector_file_writer writer;
    for (auto& vector : vectors) {
      std::ranges::generate(vector, [&] { return spread(random); });
      writer.add({0, std::ssize(writer.labels())}, storage::quantise(vector));
    }
    must(writer.store(folder.path() / "vectors"));
    const auto found = storage::vector_file::open(folder.path() / "vectors")
                           .near(storage::quantise(vectors[0]), -2);
    REQUIRE(found.size() == vectors.size());
    const auto dot = [](const auto& one, const auto& other) {
      return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
    };
    for (const auto& [label, cosine] : found) {
      const auto& other = vectors.at(static_cast<std::size_t>(label.row));
      CHECK(std::abs(cosine - (dot(vectors[0], other) /
                               std::sqrt(dot(vectors[0], vectors[0]) * dot(other, other)))) < 0.01);
    }
  }
}

TEST_CASE("a vector file that is cut anywhere is an empty one") {
  const temp_folder folder;
  const auto path = folder.path() / "vectors";
  storage::vector_file_writer writer;
  writer.add({1, 1}, storage::quantise(std::array{1.0F, 2.0F}));
  must(writer.store(path));
  CHECK(storage::vector_file::open(path).labels().size() == 1);
  for (auto size = fs::file_size(path); size-- > 0;) {
    fs::resize_file(path, size);
    CHECK(storage::vector_file::open(path).labels().empty());
  }
}

}  // namespace
}  // namespace gitmem::test
