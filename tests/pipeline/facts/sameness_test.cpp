#include "pipeline/facts/sameness.hpp"

#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/repeats.hpp"
#include "tests/support/check.hpp"

namespace gitmem::facts {
namespace {

bool text_restates(std::string_view later, std::string_view earlier) {
  return restates(text::statement{later}, text::statement{earlier});
}

/// Each as `repeated>kept`.
std::string repeats_in(const std::vector<fact>& facts, origin asker = origin::person) {
  strings found;
  for (const auto& [kept, repeated] : find_repeats(facts, {.asked_by = asker}))
    found.push_back(repeated->id + '>' + kept->id);
  return join(found, " ");
}

TEST_CASE("facts say the same by their wording, or by the value of their subject") {
  CHECK(say_the_same({.text = "Run `make`."}, {.text = "run  make"}));
  CHECK(say_the_same({.text = "a", .subject = "pm", .value = "npm"},
                     {.text = "b", .subject = "pm", .value = "npm"}));
  CHECK_FALSE(say_the_same({.text = "a", .subject = "pm", .value = "npm"},
                           {.text = "b", .subject = "pm", .value = "yarn"}));
  CHECK_FALSE(say_the_same({.text = "a"}, {.text = "b"}));
}

TEST_CASE("restatements are told from facts that only look alike") {
  CHECK(text_restates("Remember: always use tabs, never spaces.", "Use tabs, not spaces"));
  CHECK_FALSE(text_restates("Use spaces, not tabs", "Use tabs, not spaces"));
  CHECK_FALSE(text_restates("The dev db is on 5433", "The test db is on 5433"));
  CHECK_FALSE(text_restates("Lint before merging", "Lint after merging"));
  CHECK_FALSE(text_restates("Never squash merges", "Always squash merges"));
}

TEST_CASE("a rule has one key whatever its wording, and another if it is turned round") {
  const auto key_of = [](const char* text) { return statement_of({.text = text}).key(); };
  CHECK(key_of("Always use pnpm in this repo, never npm.") == key_of("use pnpm instead of npm"));
  CHECK(key_of("Before committing, run the linter") == key_of("Run the linter before committing"));
  CHECK(key_of("Prefer spaces over tabs") != key_of("Prefer tabs over spaces"));
  // The ids of promoted rules are made of it.
  CHECK(key_of("Prefer tabs over spaces, never CRLF") == "prefer space tab|crlf|space");
}

TEST_CASE("a repeat has the same words in the same order, with the same signs") {
  CHECK(repeats_in({{.id = "a", .text = "Run the linter before a commit"},
                    {.id = "b", .text = "Always run the linter before commits.", .strength = 4},
                    {.id = "c", .text = "Run a commit before the linter"},
                    {.id = "d", .text = "Build with -O2"},
                    {.id = "e", .text = "Build with -O3"},
                    {.id = "f", .text = "Build with -O3", .applies_to = {.os = "linux"}}}) ==
        "a>b");
}

TEST_CASE("joining repeats loses no guard, and an agent joins nothing that a person confirmed") {
  CHECK(repeats_in({{.id = "a", .text = "Never force-push"},
                    {.id = "b", .text = "Never force-push", .guard = "--force"},
                    {.id = "c", .text = "Never force-push", .guard = "-f"}}) == "b>a");
  const std::vector<fact> confirmed{{.id = "a", .text = "Logs are JSON", .strength = 5},
                                    {.id = "b", .text = "logs are JSON", .strength = 5}};
  CHECK(repeats_in(confirmed) == "b>a");
  CHECK(repeats_in(confirmed, origin::agent).empty());
}

TEST_CASE("the user's fact takes the place of the project's only if it is as strong") {
  const fact users{.id = "u", .text = "Use tabs", .place = {repo_kind::user, fact_scope::user}};
  CHECK(repeats_in({{.id = "a", .text = "Use tabs"}, users}) == "a>u");
  CHECK(repeats_in({{.id = "a", .text = "Use tabs", .strength = 4},
                    {.id = "b", .text = "Use tabs", .strength = 4},
                    users}) == "b>a");
}

TEST_CASE("the kept fact gets what spoke for its repeat, but nothing from another repo") {
  fact kept{.id = "a"};
  fact repeated{.id = "b", .strength = 4, .guard = "--force", .tags = {"git"}};
  SUBCASE("one repo") {
    join_repeat(kept, repeated);
    CHECK(std::tie(kept.strength, kept.guard, kept.tags) ==
          std::tie(repeated.strength, repeated.guard, repeated.tags));
    CHECK(kept.supersedes == "b");
  }
  SUBCASE("two repos") {
    kept.place.repo = repo_kind::user;
    const auto before = kept;
    join_repeat(kept, repeated);
    CHECK(kept == before);
  }
  CHECK(repeated.superseded_by == "a");
}

}  // namespace
}  // namespace gitmem::facts
