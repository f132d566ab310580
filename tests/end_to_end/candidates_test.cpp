#include "storage/codec/candidates.hpp"

#include "tests/support/dreamer.hpp"

// What may last, through the real program.
namespace gitmem {
namespace {

using test::dreamer;
using test::has;

std::string opening_block(const dreamer& box) {
  return box.run({"hooks", "claude-code", "session-start"},
                 json::object({{"cwd", box.project.string()}, {"source", "startup"}}).dump());
}

TEST_CASE_FIXTURE(dreamer, "a candidate is said to nobody and waits in no inbox, until it recurs") {
  say("2026-03-01-codex-a", "Fix the header, and make sure to update the quokka changelog", 3);
  dream();
  CHECK(listed() != has{"quokka"});
  CHECK(opening_block(*this) != has{"quokka"});
  CHECK(run({"drafts", "list"}) == has{"quokka"});
  CHECK(run_json({"status"})["draft_count"].integer().value_or(0) == 0);
  CHECK(git(memory, {"status", "--porcelain"}).empty());

  say("2026-03-02-codex-b", "Add the export, and make sure to update the quokka changelog", 2);
  dream();
  CHECK(opening_block(*this) == has{"Asked in 2 sessions"});
}

TEST_CASE_FIXTURE(dreamer, "a forgotten quotation stays out when it is asked for again") {
  for (const auto* request : {"Fix the header", "Add the export"})
    say(format("2026-03-01-codex-{}", request[0]),
        format("{}, and make sure to update the quokka changelog", request), 3);
  dream();
  run({"forget", stored("quokka").id});
  say("2026-03-03-codex-c", "Drop the fax, and make sure to update the quokka changelog", 1);
  dream();
  CHECK(listed() != has{"quokka"});
}

TEST_CASE_FIXTURE(dreamer, "a purged session leaves no candidate") {
  say("2026-03-01-codex-a", "Fix the header, and please update the quokka changelog", 3);
  dream();
  REQUIRE(test::read(memory / storage::candidates_file) == has{"quokka"});
  run({"purge", "--session", "2026-03-01-codex-a"});
  CHECK_FALSE(holds("quokka"));
}

TEST_CASE_FIXTURE(dreamer, "UMX_NOW is the time of a command") {
  env.variables["UMX_NOW"] = "2024-02-03T04:05:06Z";
  remember("The quokka ledger closes on Fridays");
  CHECK(iso_date(stored("quokka").created) == "2024-02-03");
  env.variables["UMX_NOW"] = "soon";
  CHECK(call({"status"}).err == has{"UMX_NOW"});
}

}  // namespace
}  // namespace gitmem
