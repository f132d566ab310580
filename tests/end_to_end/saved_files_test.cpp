// Files as editors save them give the result of a clean one.

#include "storage/os/files.hpp"
#include "tests/support/dreamer.hpp"

namespace gitmem::test {
namespace {

TEST_CASE("a line ends at LF, CRLF or CR") {
  CHECK(lines_of("a\nb\r\nc\rd\r\re\r") ==
        std::vector<std::string_view>{"a", "b", "c", "d", "", "e"});
}

TEST_CASE_FIXTURE(dreamer, "files whose lines end in CR are read line by line") {
  write(memory / "facts/topics/ship.md",
        "# ship\r\r- Parcels leave at noon\r- Freight leaves at six\r");
  CHECK(lines_of(listed()).size() == 2);

  write(memory / "notes/plan.md", "---\rtitle: The wombat plan\r---\r\rDig first.\r");
  CHECK(run({"search", "dig"}) == has{"The wombat plan"});
  CHECK_FALSE(contains(run({"search", "dig"}), "title:"));

  write(memory / "meta/gaps.jsonl", R"({"query":"tax rates"})"
                                    "\r"
                                    R"({"query":"vat ids"})"
                                    "\r");
  CHECK(run({"gaps"}) == has{"vat ids"});

  write(umx / "config.yaml", "# mine\rbridge:\r  max_facts: 7\r");
  run({"config", "set", "daemon.idle_seconds", "9"});
  CHECK(trim(run({"config", "get", "bridge.max_facts"})) == "7");
}

TEST_CASE_FIXTURE(dreamer, "a bridge file keeps its CR line ends, and gets one block") {
  remember("Releases are cut on Tuesdays");
  const std::string own = "# Shop\r\rBe kind.\r";
  write(project / "CLAUDE.md", own);
  run({"bridge", "sync", "--target", "CLAUDE.md"});
  const auto bridged = read(project / "CLAUDE.md");
  CHECK(bridged == has{"\r- Releases are cut on Tuesdays\r"});
  run({"bridge", "sync", "--target", "CLAUDE.md"});
  CHECK(read(project / "CLAUDE.md") == bridged);
  run({"bridge", "remove", "--target", "CLAUDE.md"});
  CHECK(read(project / "CLAUDE.md") == own);
}

TEST_CASE_FIXTURE(dreamer, "a fact file named .MD is read, and renamed when it is written") {
  write(memory / "facts/topics/ship.MD", "- Parcels leave at noon\n");
  CHECK(run({"search", "parcels"}) == has{"at noon"});
  remember("Freight leaves at six", {"--topic", "ship"});
  CHECK(lines_of(listed()).size() == 2);
  CHECK(storage::list_files(memory / "facts/topics", ".md") == strings{"ship.md"});
  CHECK(git(memory, {"status", "--porcelain"}).empty());

  write(memory / "facts/topics/ship.MD", "- Letters leave at nine\n");
  CHECK(call({"doctor"}).out == has{"ship.MD"});
}

TEST_CASE_FIXTURE(dreamer, "notes and procedures may be named .MD") {
  write(memory / "notes/Plan.MD", "Dig the wombat burrow first.\n");
  write(memory / "procedures/Ship.MD",
        "# Ship\n\n## Triggers\n- pattern: shipping\n\n## Steps\n1. Weigh the parcel\n");
  CHECK(run({"search", "wombat"}) == has{"burrow"});
  CHECK(run({"inject", "--prompt", "start shipping"}) == has{"Weigh the parcel"});
}

TEST_CASE_FIXTURE(dreamer, "a note in UTF-16 is named as that") {
  write(memory / "notes/plan.md", std::string{"\xFF\xFEx\0y\0", 6});
  CHECK(call({"doctor"}).out == has{"plan.md: the file is UTF-16"});
}

TEST_CASE_FIXTURE(dreamer, "lines that were copied from a web page count") {
  write(memory / "facts/topics/ship.md", "-\u00A0Parcels\u00A0leave at noon\n");
  CHECK(run({"search", "parcels"}) == has{"at noon"});
  write(memory / "skills/db.md", "# DB\n\n##\u00A0Retrieval\n-\u00A0hint:\u00A0Look at the pool\n");
  CHECK(run({"skill", "test", "--name", "db"}) == has{"Look at the pool"});
}

TEST_CASE_FIXTURE(dreamer, "what spoils a YAML file is named") {
  for (const auto& [content, cause] : sandbox::files{
           {"bridge:\n\tmax_facts: 7\n", "indent line 2 with spaces"},
           {"```yaml\nenabled: true\n```\n", "code fence on line 1"},
           {"bridge:\n  max_facts:\u00A07\n  targets: []\n", "no-break space on line 2"}}) {
    write(umx / "config.yaml", content);
    CHECK(call({"config", "list"}).err == has{cause});
  }
}

TEST_CASE_FIXTURE(dreamer, "a line that is no record is named") {
  write(memory / "meta/gaps.jsonl", "{\"query\":\"tax rates\"}\n\n{\"query\":\"vat ids\",}\n");
  CHECK(call({"doctor"}).out == has{"gaps.jsonl:3: each line must be one JSON object"});
}

TEST_CASE_FIXTURE(dreamer, "a chat that is one JSON array is collected message by message") {
  const auto chat = json::array({json::object({{"role", "user"}, {"content", "Always use pnpm."}}),
                                 json::object({{"role", "assistant"}, {"content", "Noted."}})});
  run({"collect", "--tool", "chat"}, chat.pretty());
  CHECK(run_json({"search", "--raw", "pnpm"}).items().at(0)["role"].text() == "user");
}

}  // namespace
}  // namespace gitmem::test
