#include <random>

#include "pipeline/text/likeness.hpp"
#include "storage/codec/candidates.hpp"
#include "tests/support/dream_store.hpp"

namespace gitmem::dream::consolidate {
namespace {

using store = test::dream_store;
using test::conversation;
using test::has;

TEST_CASE_FIXTURE(store, "a clause that rides on changing requests becomes a quotation") {
  hear(1, "Rename the cart's total to subtotal, and update the changelog");
  CHECK(facts().empty());
  hear(2, "drop the fax importer and make sure to update the changelog");
  hear(3, "Speed up the search page. Please update the changelog too.");
  REQUIRE(facts().size() == 1);
  CHECK(texts().starts_with("Asked in 3 sessions: \""));
  CHECK(texts() == has{"update the changelog"});
  CHECK(facts().front().support.size() == 3);
}

TEST_CASE_FIXTURE(store, "an instruction recurs in any language") {
  for (const auto* request : {"修复登录页面的错误。", "把导出改成异步的。", "删除旧的缓存。"})
    hear(static_cast<int>(std::string_view{request}.size()),
         format("{}提交之前先跑一遍测试。", request));
  CHECK(texts() == has{"提交之前先跑一遍测试"});
}

TEST_CASE_FIXTURE(store, "a bare order is no rule, however often it is given") {
  for (int day = 1; day < 9; ++day)
    for (const auto* order : {"commit", "continue", "commit and push", "run /release"})
      learn(conversation{day, format("agent{}", std::string_view{order}.size())}.user(order));
  CHECK(facts().empty());
}

TEST_CASE_FIXTURE(store, "one session, a template and a script are no recurrence") {
  const auto* words = "make sure to update the changelog";
  learn(conversation{1}.user(words).agent("Done.").user(words).agent("Done.").user(words));
  CHECK(facts().empty());
  SUBCASE("a template") {
    for (int day = 2; day < 9; ++day)
      hear(day, format("Take ticket {} from the board and work through its acceptance list, then "
                       "make sure to run the formatter on every touched file",
                       day));
  }
  SUBCASE("a script") {
    for (int day = 2; day < 9; ++day)
      learn(conversation{day}.headless().user(format("Fix bug {}, and {}", day, words)));
  }
  CHECK(facts().empty());
}

TEST_CASE_FIXTURE(store, "a rewound turn takes its sighting back") {
  hear(1, "Fix the header and make sure to update the changelog");
  hear(2, "Add the export and make sure to update the changelog");
  REQUIRE(facts().size() == 1);
  hear(2, "Add the export");
  CHECK(facts().empty());
}

TEST_CASE_FIXTURE(store, "a change of mind leaves only the later rule") {
  const auto after = [&](const char* earlier, const char* later) {
    hear(1, earlier);
    REQUIRE(facts().size() == 1);
    hear(2, later);
    return texts();
  };
  SUBCASE("another choice") {
    CHECK(after("Always indent with tabs.", "From now on use two spaces, not tabs.") ==
          "From now on use two spaces, not tabs.");
  }
  SUBCASE("another language") {
    CHECK(after("Always answer in German.", "From now on answer in English.") ==
          "From now on answer in English.");
  }
  SUBCASE("a lifted ban") {
    CHECK(after("Never push to main.", "Pushing to main is fine from now on.").empty());
  }
  SUBCASE("an ended duty") {
    CHECK_FALSE(contains(
        after("Always add a changelog entry for each change.", "Stop adding changelog entries."),
        "Always"));
  }
  SUBCASE("but a ban said again stays") {
    CHECK(after("Never push to main.", "Stop pushing to main.") == has{"Never push to main"});
  }
}

TEST_CASE_FIXTURE(store, "a request that was replaced comes back if it recurs") {
  hear(1, "Fix the header and make sure to squash the commits");
  hear(2, "Add the export and make sure to squash the commits");
  hear(3, "From now on never squash the commits.");
  REQUIRE(texts() == "From now on never squash the commits.");
  hear(4, "Drop the fax importer and make sure to squash the commits");
  hear(5, "Rename the cart and make sure to squash the commits");
  CHECK(texts() == "From now on never squash the commits.");
  hear(6, "Speed up the search and make sure to squash the commits");
  CHECK(texts().starts_with("Asked in"));
  CHECK(facts().size() == 1);
}

TEST_CASE_FIXTURE(store, "another person's opinion and a ban for one day are no rules") {
  hear(1, "Priya says we should never use mocks. I disagree.");
  hear(2, "Never deploy until Friday.");
  CHECK(facts().empty());
}

TEST_CASE("an instruction is like itself in other words, and unlike its opposite") {
  const auto likeness = [](const char* one, const char* other) {
    return text::weighted_terms{one}.likeness_to(text::weighted_terms{other});
  };
  CHECK(likeness("add a table-driven test", "why no table-driven tests?") >= text::alike);
  CHECK(likeness("squash the commits", "don't squash the commits") == 0);
  CHECK(likeness("squash the commits", "From now on we never squash the commits") == 0);
  CHECK(likeness("update the changelog", "update the lock file") < text::alike);
}

TEST_CASE_FIXTURE(store, "a purpose has one command: the form that keeps working") {
  const auto ran = [&](int day, const char* command) {
    learn(conversation{day}.user("go").run(command, 0, "ok"));
  };
  ran(1, "make test");
  CHECK(facts().empty());
  ran(2, "make test");
  CHECK(texts() == "Run the tests with `make test`.");
  for (int day = 3; day < 6; ++day)
    ran(day, "just test");
  CHECK(texts() == "Run the tests with `just test`.");
}

TEST_CASE_FIXTURE(store,
                  "a command names its folder, and one that any agent would try is no fact") {
  test::write(box.project / "web/package.json", "{}");
  for (int day = 1; day < 3; ++day)
    learn(conversation{day}.run("cargo build", 0, "ok").run("cd web && npm test", 0, "ok"));
  CHECK(texts() == "Run the tests in web with `cd web && npm test`.");
}

conversation lacking_docker(int day) {
  return conversation{day}.run("docker ps", 127, "zsh: command not found: docker");
}

TEST_CASE_FIXTURE(store,
                  "a mistake without a cure has to happen twice, and goes once it has stopped") {
  learn(lacking_docker(1));
  CHECK(facts().empty());
  learn(lacking_docker(2));
  CHECK(texts() == "`docker` fails with \"command not found: docker\".");
  learn(conversation{3}.run("docker ps", 0, "CONTAINER ID"));
  CHECK(texts() == has{"sometimes fails"});
  for (int day = 4; day < 6; ++day)
    learn(conversation{day}.run("docker ps", 0, "CONTAINER ID"));
  CHECK(facts().empty());
}

TEST_CASE_FIXTURE(store, "a command that has worked since is not warned of ahead") {
  learn(conversation{1}.run("ruff check", 127, "ruff: command not found").run("uv run ruff check"));
  REQUIRE(facts().size() == 1);
  CHECK(facts().front().cues.commands == strings{"ruff"});
  learn(conversation{2}.run("ruff check", 0, "All checks passed!"));
  CHECK(facts().front().cues.commands.empty());
  CHECK_FALSE(facts().front().cues.errors.empty());
}

TEST_CASE("any sightings are read as they were written, and a damaged line costs only itself") {
  std::mt19937 random{5};
  const auto text = [&] {
    const auto pieces = split("a|\"|\\|\n|é|測|[|]|,| ", "|");
    std::string made;
    for (auto count = random() % 8; count > 0; --count)
      made += pieces[random() % pieces.size()];
    return made;
  };
  std::vector<sighting> all(50);
  for (auto& each : all)
    each = {.seen = {text(), random() % 900, test::conversation{}.recorded().meta.started, text()},
            .text = text(),
            .key = text(),
            .weight = static_cast<double>(random() % 100) / 100,
            .message = {static_cast<std::uint16_t>(random())},
            .cues = {.errors = {text()}},
            .tried = text(),
            .worked_in = {text()},
            .candidate = text()};
  const auto content = storage::encode_sightings(all);
  CHECK(storage::encode_sightings(storage::decode_sightings(content)) == content);
  CHECK(storage::decode_sightings("[1,\n" + content).size() == all.size());
}

}  // namespace
}  // namespace gitmem::dream::consolidate
