#include "pipeline/facts/conflicts.hpp"

#include <random>

#include "pipeline/facts/annotate.hpp"
#include "tests/support/check.hpp"

namespace gitmem::facts {
namespace {

fact annotated(std::string text) {
  fact item{.id = text, .text = std::move(text)};
  annotate(item);
  return item;
}

bool texts_contradict(std::string one, std::string other) {
  return contradict({.text = std::move(one)}, {.text = std::move(other)});
}

TEST_CASE("facts contradict by subject, never because they look alike") {
  CHECK(contradict({.text = "a", .subject = "pm", .value = "npm"},
                   {.text = "b", .subject = "pm", .value = "pnpm"}));
  CHECK(contradict(annotated("The dev db is on 5433"), annotated("The dev db runs on 5440")));
  CHECK_FALSE(contradict(annotated("The dev db is on 5433"), annotated("The test db is on 5434")));
  CHECK_FALSE(contradict(annotated("The dev db is on 5433"), annotated("Dev db runs on 5433")));
}

TEST_CASE("facts without a subject contradict by a number or a negation") {
  CHECK(texts_contradict("dev db is on 5433", "Dev db is on 5440."));
  CHECK(texts_contradict("The API uses tabs", "The API does not use tabs"));
  CHECK_FALSE(texts_contradict("dev db is on 5433", "test db is on 5434"));
  CHECK_FALSE(texts_contradict("svc1 is slow", "svc2 is slow"));
  CHECK_FALSE(texts_contradict(R"(Asked in 3 sessions: "update the changelog")",
                               R"(Asked in 4 sessions: "update the changelog")"));
}

TEST_CASE("rules contradict if one bans what the other asks for, or chooses another tool") {
  CHECK(texts_contradict("Always use pnpm", "Always use yarn in this repo"));
  CHECK(texts_contradict("Use pnpm, never npm", "Always use npm"));
  CHECK_FALSE(texts_contradict("Never commit to main", "Write commit messages in English"));
  CHECK_FALSE(texts_contradict("The pnpm store is large", "The yarn store is large"));
  CHECK(contains(rival_words({.text = "Always use pnpm"}), "yarn"));
}

TEST_CASE("a rule that is turned round is a doubt") {
  CHECK(may_contradict({.text = "Prefer tabs over spaces"}, {.text = "Prefer spaces over tabs"}));
  CHECK(may_contradict({.text = "Use pnpm, never npm"}, {.text = "Always use npm"}));
  CHECK(may_contradict({.text = "Always use pnpm"}, {.text = "Always use yarn"}));
  CHECK_FALSE(may_contradict({.text = "Always use pnpm"}, {.text = "Use pnpm in this repo"}));
  CHECK_FALSE(may_contradict({.text = "Never commit to main"},
                             {.text = "Write commit messages in English"}));
}

TEST_CASE("a conflict needs two facts in force, in one place and under overlapping conditions") {
  auto one = annotated("The db is on 5433");
  auto other = annotated("The db is on 5434");
  one.applies_to.env = "dev";
  REQUIRE(are_in_conflict(one, other));
  SUBCASE("another environment") {
    other.applies_to.env = "ci";
  }
  SUBCASE("another file") {
    other.place = {.scope = fact_scope::file, .topic = "db.py"};
  }
  SUBCASE("a draft") {
    other.place.shelf = fact_shelf::drafts;
  }
  SUBCASE("a task") {
    other.task = task_status::open;
  }
  SUBCASE("superseded") {
    other.superseded_by = "later";
  }
  CHECK_FALSE(are_in_conflict(one, other));
  CHECK(find_conflicts({one, other}).empty());
}

TEST_CASE("a negation is told from a sentence that only looks alike") {
  const text::statement ban{"Never squash merges"};
  CHECK(negates(ban, text::statement{"Always squash merges"}));
  CHECK_FALSE(negates(ban, text::statement{"Don't squash merges"}));
  CHECK_FALSE(negates(ban, text::statement{"Always sign merges"}));
}

TEST_CASE("conflict is mutual, no fact has one with itself, and the search finds no other") {
  std::mt19937 random{3};
  const strings words{"Always", "never", "use", "pnpm", "yarn", "the db", "is on", "5433", "5440,"};
  std::vector<fact> all;
  for (int n = 0; n < 40; ++n) {
    strings sentence(2 + (random() % 3));
    for (auto& word : sentence)
      word = words[random() % words.size()];
    all.push_back(n % 2 == 0 ? annotated(join(sentence, " ")) : fact{.text = join(sentence, " ")});
  }
  for (const auto& one : all) {
    REQUIRE_FALSE(contradict(one, one));
    for (const auto& other : all)
      REQUIRE(contradict(one, other) == contradict(other, one));
  }
  const auto found = find_conflicts(all);
  CHECK_FALSE(found.empty());
  for (const auto& [one, other] : found)
    REQUIRE(are_in_conflict(*one, *other));
}

}  // namespace
}  // namespace gitmem::facts
