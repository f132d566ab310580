#include "pipeline/facts/lessons.hpp"

#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

TEST_CASE("a decision and an anti-pattern are read back from their facts") {
  const auto saved = [](const remember_request& request) {
    return fact{.text = request.text, .place = {.topic = request.topic}, .tags = request.tags};
  };
  const auto decided = facts::decision_in(saved(facts::request_for(
      facts::decision_record{"Use cents", "Floats lost money", "Policy", facts::level::high})));
  CHECK(format("{}|{}|{}|{}", decided.text, decided.context, decided.category,
               name(decided.importance)) == "Use cents|Floats lost money|policy|high");
  auto trap =
      saved(facts::request_for(facts::anti_pattern{"Running `git push --force`", "Rebase"}));
  facts::arm(trap);
  CHECK(trap.cues.commands == strings{"git push --force"});
  CHECK(facts::anti_pattern_in(trap).rule == "Rebase");
}

}  // namespace
}  // namespace gitmem::test
