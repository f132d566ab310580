#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

constexpr auto checkpoints = "entire/checkpoints/v1";
constexpr auto rule = "From now on, never use floats for money.";

/// A project whose team has kept its sessions with Entire.
struct teammate : agent_user {
  fs::path theirs = add_project("theirs");

  static std::string says(std::string_view session, std::string_view words) {
    return replace_all(claude_line("user", json{words}.dump(), R"("cwd":"/Users/ann/shop",)"),
                       "\"one\"", json{session}.dump());
  }

  void keep(const std::string& folder, std::string_view session, std::string_view transcript,
            int hour = 10) const {
    write(theirs / folder / "full.jsonl", transcript);
    write(theirs / folder / "metadata.json",
          json::object({{"session_id", session},
                        {"agent", "Agent"},
                        {"created_at", format("2026-03-01T{}:30:00Z", hour)}})
              .dump());
  }

  void fetch(const std::string& ref = format("refs/remotes/origin/{}", checkpoints)) const {
    git(theirs, {"add", "-A"});
    git(theirs, {"commit", "-qm", "Checkpoint"});
    git(project, {"fetch", "-q", theirs, "+HEAD:" + ref});
  }

  std::size_t captured() const {
    std::size_t events = 0;
    for (const auto& session : run_json({"capture", "entire"}).items())
      events += session["events_imported"].count();
    return events;
  }
};

TEST_CASE_FIXTURE(teammate, "without checkpoints, capture entire says how to get them") {
  CHECK(refusal({"capture", "entire"}) == has{"git fetch origin entire/checkpoints/v1"});
}

TEST_CASE_FIXTURE(teammate,
                  "a session's latest copy is read once, in all its parts, and redacted") {
  const auto token = "ghp_" + std::string{"Zq81LmXv02Hd73KpWw5tNb64Rc19YsEu7aJo"};
  const auto start = says("a", "Export the walnut report");
  keep("ff/01/0", "a", start, 10);
  keep("00/02/0", "a", start + says("a", "Use " + token), 11);
  write(theirs / "00/02/0/full.jsonl.001", says("a", "Add the quince column"));
  keep("00/02/1", "b", "not a transcript\n");
  keep("00/02/2", "../../c", codex_header("c", "/Users/bo/shop") + codex_user("Fix the cart"));
  fetch();
  CHECK(run({"capture", "entire", "--dry-run", "--json"}) == has{"codex-c"});
  CHECK_FALSE(holds("walnut"));
  CHECK(captured() == 4);
  CHECK(captured() == 0);
  CHECK_FALSE(holds(token));
  dream({"--force"});
  CHECK(run({"sessions"}) == has{"walnut"});

  keep(
      "0", "a",
      start + says("a", "Use " + token) + says("a", "Add the quince column") + says("a", "Sort it"),
      12);
  fetch("refs/entire/checkpoints/AB/01AB");
  CHECK(captured() == 1);
}

TEST_CASE_FIXTURE(teammate, "other people's rules are drafts, and change nothing that is known") {
  say("mine", "Always add a changelog entry. FYI the staging server runs on port 8080.", 400);
  dream({"--force"});
  const auto before = listed();
  for (const std::string session : {"a", "b", "c"})
    keep("00/01/" + session, session,
         says(session, format("Fix the {0}{0}{0} page. {1}", session, rule)) +
             says(session, "Stop adding changelog entries.") +
             says(session, "The staging server runs on port 9090 now.") +
             claude_run("1", "make check", "3 passed", 0));
  fetch();
  captured();
  dream({"--force"});
  CHECK(listed() == before);
  CHECK(run({"drafts", "list"}) == has{"said_by_others"});
  CHECK(stored("floats").place.shelf == fact_shelf::drafts);
  run({"drafts", "accept", stored("floats").id});
  CHECK(listed() == has{"floats"});
}

TEST_CASE_FIXTURE(teammate, "a teammate's work is named as theirs, and opens no session") {
  env.variables["UMX_NOW"] = "2026-03-02T10:00:00Z";
  keep("00/01/0", "a",
       says("a", "Export the walnut report") + claude_run("1", "make check", "1 failed", 2));
  fetch();
  captured();
  dream({"--force"});
  const auto episode = run_json({"sessions"}).items().at(0);
  REQUIRE(episode["finished"].boolean() == false);
  CHECK(run({"show", episode["episode_id"].text()}) == has{"a teammate's claude-code"});
  CHECK_FALSE(contains(hook("session-start"), "walnut"));
  CHECK_FALSE(contains(run({"resume"}), "walnut"));
}

TEST_CASE("the user's own transcript counts as theirs, before or after its checkpoint") {
  for (const std::string first : {"checkpoint", "archived checkpoint", "transcript"}) {
    CAPTURE(first);
    const teammate box;
    box.keep("00/01/0", "a", teammate::says("a", rule));
    box.fetch(format("refs/heads/{}", checkpoints));
    write(box.root / "a.jsonl", teammate::says("a", rule));
    if (first != "transcript") {
      box.captured();
      box.dream({"--force"});
    }
    if (first == "archived checkpoint")
      REQUIRE(box.run_json({"archive-sessions"})["archived_sessions"].integer() == 1);
    box.run({"capture", "claude-code", "--file", box.root / "a.jsonl"});
    CHECK(box.captured() == 0);
    box.dream({"--force"});
    CHECK(box.listed() == has{"floats"});
  }
}

}  // namespace
}  // namespace gitmem::test
