#include <random>

#include "pipeline/dream/finish/layers.hpp"
#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/dream/prune/prune.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/notes/handovers.hpp"
#include "pipeline/report/why.hpp"
#include "tests/support/dreamer.hpp"

namespace gitmem::test {
namespace {

using dream::prune::fate;

fate fate_of(const fact& item, const storage::fact_use& use = {}) {
  return dream::prune::fate_of(item, use, {.now = now()});
}

fact weak_and_old() {
  return {.text = "The cache warms up slowly",
          .strength = strength::incidental,
          .status = consolidation::stable,
          .created = days_ago(60)};
}

}  // namespace

TEST_CASE("a weak fact decays unless it is young or was used") {
  auto item = weak_and_old();
  CHECK(fate_of(item) == fate::dropped);
  CHECK(fate_of(item, {.sessions = 1, .last = days_ago(2)}) == fate::stays);
  CHECK(fate_of(item, {.sessions = 3, .last = days_ago(40)}) == fate::stays);
  CHECK(fate_of(item, {.sessions = 1, .last = days_ago(40)}) == fate::dropped);
  item.revised = revision{days_ago(1), "laptop"};
  CHECK(fate_of(item) == fate::stays);
}

TEST_CASE("prune takes no confirmed fact, standing rule or open task, however high the bar") {
  const workspace strict{.settings = {.prune_threshold = 100}, .now = now()};
  auto confirmed = weak_and_old();
  confirmed.strength = strength::confirmed;
  confirmed.expires = days_ago(1);
  auto rule = weak_and_old();
  rule.kind = fact_kind::rule;
  auto task = weak_and_old();
  task.task = task_status::blocked;
  task.created = days_ago(20);
  for (const auto& item : {confirmed, rule, task})
    CHECK(dream::prune::fate_of(item, {}, strict) == fate::stays);
  task.created = days_ago(31);
  CHECK(fate_of(task) == fate::abandoned);
}

TEST_CASE("an expired fact goes, and a fragile one settles after a day") {
  fact item{.text = "The freeze lasts until Friday", .created = days_ago(0)};
  CHECK(fate_of(item) == fate::stays);
  item.created = days_ago(2);
  CHECK(fate_of(item) == fate::settles);
  item.expires = days_ago(1);
  CHECK(fate_of(item) == fate::dropped);
}

TEST_CASE("handovers read back as they were written, also with CRLF and a BOM") {
  const auto morning = days_ago(1);
  const auto evening = days_ago(0);
  const auto day = notes::encode_handover("First\nof two", morning) + '\n' +
                   notes::encode_handover("Second", evening);
  for (const auto& saved : {day, "\xEF\xBB\xBF" + replace_all(day, "\n", "\r\n")})
    CHECK(notes::parse_handovers(saved, {}) ==
          std::vector<event>{{.time = morning, .content = "First\nof two"},
                             {.time = evening, .content = "Second"}});
}

TEST_CASE("a watermark moves when a session grows, but not when it is archived") {
  const temp_folder folder;
  const repo_ref repo{folder.path()};
  auto first = must(dream::gather::watermarks::read(repo));
  CHECK(first.is_news({.id = "s", .stamp = {10, 1}}));
  first.advance({.id = "s", .stamp = {10, 1}});
  const auto written = first.store();
  write(repo.root / written.path, std::get<std::string>(written.content));

  const auto second = must(dream::gather::watermarks::read(repo));
  CHECK_FALSE(second.is_news({.id = "s", .stamp = {10, 1}}));
  CHECK_FALSE(second.is_news({.id = "s", .stamp = {999, 2}, .archived = true}));
  CHECK_FALSE(second.has_advanced());
  CHECK(second.is_news({.id = "s", .stamp = {11, 2}}));
  CHECK(second.store().decided_on == std::get<std::string>(written.content));
}

TEST_CASE("the hot tier and the layers keep their caps whatever the facts") {
  const temp_folder folder;
  std::mt19937 random{7};
  for (int round = 0; round < 10; ++round) {
    std::vector<fact> facts(1 + (random() % 400));
    for (auto& item : facts)
      item = {.id = format("{:026}", random()),
              .text = format("every {} days {}", random(), std::string(random() % 900, 'x')),
              .place = {.topic = format("topic-{}", random() % 60)},
              .created = days_ago(static_cast<int>(random() % 90))};
    const workspace where{.home = {folder.path()},
                          .settings = {.hot_tier_max_tokens = static_cast<int>(random() % 3000)},
                          .project = {"shop"},
                          .now = now()};
    CHECK(std::cmp_less_equal(dream::finish::choose_hot_tier(facts, where.settings).tokens,
                              where.settings.hot_tier_max_tokens));
    std::vector<operation> writes;
    dream::finish::refresh_layers(facts, where, writes);
    REQUIRE(writes.size() == 4);
    for (const auto& write : writes)
      CHECK(estimate_tokens(std::get<std::string>(std::get<put_file>(write).content)) <=
            dream::finish::layer_tokens);
  }
}

TEST_CASE("a long turn is quoted by the sentence that carries the fact") {
  const auto turn =
      std::string(500, 'x') + ". Please always use pnpm here. And now the next thing.";
  CHECK(facts::best_passage(turn, "Always use pnpm") == "Please always use pnpm here.");
}

}  // namespace gitmem::test
