#include "pipeline/facts/links.hpp"

#include "tests/support/check.hpp"

namespace gitmem::facts {
namespace {

TEST_CASE("a verdict links the two facts, and a winner ends their conflict") {
  fact newcomer{.id = "new"};
  fact holder{.id = "old", .conflicts_with = {"other"}};
  settle(newcomer, holder, verdict::open);
  settle(newcomer, holder, verdict::open);
  CHECK(newcomer.conflicts_with == strings{"old"});
  CHECK(holder.conflicts_with == strings{"new", "other"});

  settle(newcomer, holder, verdict::newcomer_wins);
  CHECK_FALSE(are_marked_in_conflict(newcomer, holder));
  CHECK(holder.superseded_by == "new");
  CHECK(newcomer.supersedes == "old");
}

TEST_CASE("a holder that wins stays as it is") {
  fact newcomer{.id = "new"};
  fact holder{.id = "old"};
  settle(newcomer, holder, verdict::holder_wins);
  CHECK(newcomer.superseded_by == "old");
  CHECK(holder == fact{.id = "old"});
}

TEST_CASE("what a removed fact replaced stands again, unless a later one stays") {
  const removed_facts removed{{"b", "c"}, {"c", "d"}, {"e", ""}, {"x", "y"}, {"y", "x"}};
  CHECK(successor_that_stays("b", removed) == "d");
  CHECK(successor_that_stays("d", removed) == "d");
  CHECK(successor_that_stays("e", removed).empty());
  CHECK(successor_that_stays("x", removed).empty());
}

TEST_CASE("only the links that a fact has gained are taken back") {
  const fact before{.id = "a", .conflicts_with = {"b"}};
  fact item{.id = "a", .conflicts_with = {"b", "c"}, .superseded_by = "c"};
  revert_links_to("b", item, before);
  revert_links_to("c", item, before);
  CHECK(item == before);
}

TEST_CASE("a person's later word wins, but not against a confirmed fact or another person") {
  const workspace where{.now = now(), .machine = "laptop"};
  const fact newcomer{.id = "new", .created = where.now};
  fact holder{.id = "old", .created = where.now - std::chrono::days{3}};
  CHECK(judge(newcomer, holder, where) == verdict::newcomer_wins);
  CHECK(judge(holder, newcomer, where) == verdict::holder_wins);
  CHECK(judge_against_approved(holder) == verdict::newcomer_wins);
  SUBCASE("confirmed") {
    holder.strength = strength::confirmed;
    CHECK(judge_against_approved(holder) == verdict::open);
  }
  SUBCASE("said on another machine") {
    holder.revised = revision{holder.created, "desktop"};
  }
  SUBCASE("left open before") {
    holder.conflicts_with = {"new"};
  }
  CHECK(judge_stored(newcomer, holder, where) == verdict::open);
}

TEST_CASE("a change replaces the value of its own subject, and not that of a neighbour") {
  const text::statement change{"The mail server moved to port 2526"};
  CHECK(replacement_score(change, text::statement{"The mail server is on port 2525"}) > 0);
  CHECK(replacement_score(change, text::statement{"The web server is on port 8080"}) == 0);
}

}  // namespace
}  // namespace gitmem::facts
