#include "pipeline/dream/consolidate/consolidate.hpp"

#include "tests/support/dream_store.hpp"

namespace gitmem::dream::consolidate {
namespace {

using storage::standing;
using store = test::dream_store;
using test::conversation;
using test::has;
using test::must;

TEST_CASE_FIXTURE(store, "a new value replaces its own subject and no other") {
  hear(1, "The dev db is on 5433.");
  hear(2, "The test db is on 5434.");
  hear(3, "The dev db is on 5440.");
  CHECK(texts() == "The test db is on 5434. | The dev db is on 5440.");
  CHECK(facts().back().supersedes == facts(standing::any).front().id);
}

TEST_CASE_FIXTURE(store, "a change finds its subject in other words, and spares its siblings") {
  hear(1, "The mail servers run Debian 11. Outgoing mail is caught by Mailhog on localhost:1025.");
  hear(2, "The web servers run Debian 12 now. I moved Mailhog to 2525.");
  CHECK(texts() == has{"Debian 11"});
  CHECK(texts() == has{"2525"});
  CHECK(texts() != has{"1025"});
}

TEST_CASE_FIXTURE(store, "the half of a sentence that did not change lives on") {
  hear(1, "The staging host is stg.example.com, the live host is www.example.com.");
  hear(2, "The staging host moved to stg2.example.com.");
  CHECK(texts() ==
        "The live host is www.example.com. | The staging host moved to stg2.example.com.");
}

TEST_CASE_FIXTURE(store, "an old session that is read late replaces nothing") {
  hear(5, "The dev db is on 5440.");
  hear(1, "The dev db is on 5433.");
  CHECK(texts() == "The dev db is on 5440.");
}

TEST_CASE_FIXTURE(store, "a rule is replaced by the same rule with another choice") {
  hear(1, "Always use yarn to install packages.");
  hear(2, "Always indent with tabs in Makefiles.");
  hear(3, "Always use npm to install packages.");
  hear(4, "Always indent with spaces in YAML.");
  CHECK(texts() != has{"yarn"});
  CHECK(texts() == has{"npm"});
  CHECK(texts() == has{"tabs"});
  CHECK(texts() == has{"spaces"});
}

TEST_CASE_FIXTURE(store, "a value may come back") {
  hear(1, "The dev db is on 5433.");
  hear(2, "The dev db is on 5440.");
  hear(3, "The dev db is on 5433.");
  CHECK(texts() == "The dev db is on 5433.");
}

TEST_CASE_FIXTURE(store, "restatements merge, and only independent ones strengthen") {
  const auto talk = conversation{1}.user("Always use pnpm, never npm.");
  learn(talk);
  CHECK_FALSE(learn(talk));
  CHECK(facts().front().strength == strength::stated);
  learn(conversation{1, "codex"}.user("Never use npm, always pnpm."));
  REQUIRE(facts().size() == 1);
  CHECK(facts().front().strength == strength::supported);
  CHECK(facts().front().corroborating_tools == strings{"codex"});
}

TEST_CASE_FIXTURE(store, "an echo of injected memory changes nothing") {
  hear(1, "Always use pnpm.");
  const auto before = facts();
  REQUIRE(before.size() == 1);
  for (int day = 2; day < 12; ++day)
    CHECK_FALSE(learn(conversation{day, day % 2 == 0 ? "codex" : "gemini"}
                          .user(format("{}\n{}\n{}\nwhy is it wrong?", memory_block_start, texts(),
                                       memory_block_end))
                          .run("ls")
                          .agent("Always use pnpm.")));
  CHECK(facts() == before);
}

TEST_CASE_FIXTURE(store, "the opposite of a rule replaces it") {
  hear(1, "Always use yarn, never npm.");
  hear(2, "Always use pnpm, never yarn.");
  CHECK(texts() == "Always use pnpm, never yarn.");
}

TEST_CASE_FIXTURE(store, "a new value in passing replaces the old one, and alone is no fact") {
  const auto* change = "ah my bad, shifted Mailpit over to 8125, it was clashing with something";
  hear(1, change);
  CHECK(facts().empty());
  hear(2, "FYI Mailpit listens on port 8026.");
  hear(3, change);
  CHECK(texts() == has{"8125"});
  CHECK(texts() != has{"8026"});
}

TEST_CASE_FIXTURE(store, "a withdrawn rule goes, and stays gone when its session is read again") {
  const auto talk =
      conversation{1}.user("Always open pull requests as drafts. Never commit lock files.");
  learn(talk);
  hear(4, "No need to open pull requests as drafts any more.");
  CHECK(texts() == "Never commit lock files.");
  CHECK_FALSE(learn(talk));
}

TEST_CASE_FIXTURE(store, "giving a tool up ends the decision for it") {
  hear(1, "We're going with Jest for unit tests.");
  hear(4, "We've switched from Jest to Vitest.");
  CHECK(texts() == "Decided: We've switched from Jest to Vitest.");
}

TEST_CASE_FIXTURE(store, "a tool that is banned for good ends the rule that asks for it") {
  hear(1, "Always use pnpm, never npm.");
  hear(2, "Never use pnpm in the Docker image.");
  CHECK(texts() == has{"Always use pnpm"});
  hear(4, "We switched to bun, don't use pnpm any more.");
  CHECK(texts() == has{"bun"});
  CHECK_FALSE(contains(texts(), "Always use pnpm"));
}

TEST_CASE_FIXTURE(store, "a task closes when its work is done, and no sooner") {
  hear(1, "TODO: write the invoice export. TODO: add the refund webhook.");
  learn(conversation{2}.user("status?").run("ls").agent(
      "The invoice export is not done. The login page is done."));
  CHECK(texts() == has{"invoice export"});
  learn(conversation{3}.user("Do the invoice export.").edit().agent("Done."));
  CHECK(texts() == "Open: Add the refund webhook.");
}

TEST_CASE_FIXTURE(store, "a grown session retracts, and what was replaced stands again") {
  hear(1, "The dev db is on 5433.");
  auto talk = conversation{2}.user("The dev db is on 6000.");
  learn(talk);
  learn(talk.agent("Noted.").user("sorry, wrong chat"));
  CHECK(texts() == "The dev db is on 5433.");
}

TEST_CASE_FIXTURE(store, "against a confirmed fact the conflict stays open") {
  save_confirmed("The dev db is on 5433");
  hear(2, "The dev db is on 5440 now.");
  const auto both = facts();
  REQUIRE(both.size() == 2);
  CHECK(both[0].conflicts_with == strings{both[1].id});
  CHECK(both[1].conflicts_with == strings{both[0].id});
}

TEST_CASE_FIXTURE(store, "under review a withdrawal waits as a draft") {
  hear(1, "Always run the linter before you commit.");
  dream.where.settings.dream_review = true;
  hear(2, "No need to run the linter before you commit any more.");
  CHECK(texts() == "Always run the linter before you commit.");
  box.run({"drafts", "accept", "--all"});
  CHECK(texts() == has{"No need"});
  CHECK(facts().size() == 1);
}

TEST_CASE_FIXTURE(store, "being excused from a duty lifts no ban") {
  hear(1, "Never log customer email addresses.");
  hear(2, "No need to log customer order totals any more.");
  CHECK(texts() == "Never log customer email addresses.");
}

TEST_CASE_FIXTURE(store, "a setting and an unrelated rule after it are two facts") {
  hear(1, "The staging database is on port 5433. Always run the linter before you commit.");
  CHECK(facts().size() == 2);
}

TEST_CASE_FIXTURE(store,
                  "code that still agrees is not replaced by a person's word, and stale code is") {
  const auto* line = "worker_threads = 12\n";
  test::write(box.project / "app.toml", line);
  learn(conversation{1}
            .user("what is the worker thread limit?")
            .read("app.toml", line)
            .agent("The worker thread limit is 12."));
  hear(2, "The worker thread limit is 16 now.");
  CHECK(facts().size() == 2);
  test::write(box.project / "app.toml", "worker_threads = 20\n");
  hear(3, "The worker thread limit is 20 now.");
  CHECK(texts() == "The worker thread limit is 20 now.");
}

TEST_CASE_FIXTURE(store, "under review a rule stays a draft, however often it is said") {
  dream.where.settings.dream_review = true;
  hear(1, "Always use pnpm.");
  hear(3, "Always use pnpm.");
  CHECK(facts().empty());
  CHECK(facts(standing::draft).size() == 1);
}

TEST_CASE_FIXTURE(store, "a tombstone holds against a later session") {
  hear(1, "Always use pnpm.");
  test::write(
      box.memory / "meta/tombstones.jsonl",
      R"({"author": "human", "created": "2026-03-01T00:00:00Z", "fact_id": null, "match": "yarn", "reason": "x", "suppress_from": ["gather"]})"
      "\n");
  CHECK_FALSE(hear(2, "Never use yarn."));
}

TEST_CASE_FIXTURE(store, "a person's edit is written back, with a subject, and redacted") {
  hear(1, "Always use pnpm.");
  const auto file = box.memory / "facts/topics/rules.md";
  test::write(file,
              test::read(file) + "- The queue is at amqp://shop:hunter2hunter2@mq.example.com\n");
  must(storage::update_index({dream.where.repo()}));
  CHECK(write(must(consolidate({}, dream)).edits));
  CHECK(test::read(file) != has{"hunter2"});
  CHECK(facts().back().strength == strength::confirmed);
  CHECK_FALSE(facts().back().subject.empty());
  CHECK(must(consolidate({}, dream)).edits.empty());
}

}  // namespace
}  // namespace gitmem::dream::consolidate
