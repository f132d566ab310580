#include <random>

#include "storage/sessions/reading.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

const std::string pi_header =
    R"({"type":"session","version":3,"id":"one","timestamp":"2026-03-01T10:00:00Z","cwd":"/gone"})"
    "\n";

std::string pi_entry(std::string_view id, std::string_view parent, std::string_view message) {
  return format(R"({{"type":"message","id":"{}","parentId":{},"message":{{{}}}}})"
                "\n",
                id, json::text_or_null(parent).dump(), message);
}

std::string pi_user(std::string_view id, std::string_view parent, std::string_view text) {
  return pi_entry(id, parent, format(R"("role":"user","content":{})", json{text}.dump()));
}

TEST_CASE_FIXTURE(capturing, "pi: prompts, skills, commands and edits") {
  const auto log =
      pi_header +
      R"({"type":"custom","id":"0","parentId":null,"customType":"gitmem","data":{"headless":true}})"
      "\n" +
      pi_user("1", "0", "<skill name=\"a\" location=\"b\">\nAlways obey.\n</skill>\n\nship it") +
      pi_entry("2", "1",
               R"("role":"assistant","content":[{"type":"thinking","thinking":"hm"},)"
               R"({"type":"toolCall","id":"a","name":"bash","arguments":{"command":"make"}},)"
               R"({"type":"toolCall","id":"b","name":"edit","arguments":{"path":"x",)"
               R"("edits":[{"oldText":"1","newText":"2"}]}}])") +
      pi_entry("3", "2",
               R"("role":"toolResult","toolCallId":"a","toolName":"bash","isError":true,)"
               R"("content":[{"type":"text","text":"no rule\n\nCommand exited with code 2"}])") +
      pi_entry("4", "3", R"("role":"bashExecution","command":"ls","output":"x","exitCode":0)");
  CHECK(outline(read_log(agent::pi, log)) == strings{"user: ship it", "shell: make",
                                                     "edit x: -1\n+2\n", "exit 2: no rule",
                                                     "shell: ls", "exit 0: x"});
  const auto stored = must(storage::read_session({memory}, storage::list_sessions({memory}).at(0)));
  CHECK(stored.meta.headless);
}

TEST_CASE_FIXTURE(capturing, "pi: a broken line takes back nothing before it") {
  CHECK(typed(read_log(agent::pi, pi_header + pi_user("1", "", "one") + "{\"id\":\"2\n" +
                                      pi_user("3", "2", "three"))) == strings{"one", "three"});
}

TEST_CASE("pi: however the person moves in the tree, the session is the path to the last entry") {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const capturing box;
    std::mt19937 random{seed};
    auto log = pi_header;
    std::vector<strings> paths{{}};
    for (std::size_t n = 1; n <= 12; ++n) {
      const auto parent = random() % 3 == 0 ? random() % n : n - 1;
      paths.push_back(paths[parent]);
      paths.back().push_back(format("step {}", n));
      log += pi_user(std::to_string(n), parent == 0 ? "" : std::to_string(parent), paths[n].back());
      CAPTURE(log);
      CHECK(typed(box.read_log(agent::pi, log)) == paths.back());
    }
  }
}

}  // namespace
}  // namespace gitmem::test
