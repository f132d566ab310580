// What is done in parts, so that its cost does not grow, must come out as if it were done whole.

#include <thread>

#include "storage/os/files.hpp"
#include "storage/os/gzip.hpp"
#include "storage/sessions/session_codec.hpp"
#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

std::string report_of(int turn, int rows) {
  std::string output;
  for (int row = 0; row < rows; ++row)
    output += format("row {} has {} items\n", row * 7919 * (turn + 1) % 100'003, row % 977);
  return output;
}

struct long_session : agent_user {
  /// A turn of 30 KB.
  void add_turn(std::string_view words) {
    auto lines = claude_user(words);
    for (int n = 0; n < 4; ++n)
      lines += claude_run(format("call{}-{}", turns, n), "./report", report_of(turns, 300), 0);
    must(storage::append_to_file(transcript, lines));
    ++turns;
  }

  void take_turn(std::string_view words) {
    add_turn(words);
    hook("stop", {{"transcript_path", transcript.string()}});
  }

  fs::path transcript = root / "long.jsonl";
  int turns = 0;
};

TEST_CASE_FIXTURE(long_session,
                  "a long session teaches turn by turn what it teaches when read whole") {
  add_turn("Never use floats for money, store prices as integer cents.");
  while (turns < 38)
    add_turn(format("step {}", turns));
  take_turn("go on");
  take_turn("From now on, always use pnpm instead of npm in this repo.");
  take_turn("FYI the staging database is on port 5433.");
  take_turn("Sorry, I meant 5434.");
  take_turn("go on");
  REQUIRE(read(memory / "local/dreamed.tsv") == has{"#"});
  const auto in_parts = listed();
  const auto episodes = run({"sessions", "--json"});
  CHECK(in_parts == has{"integer cents"});
  CHECK(in_parts == has{"pnpm"});
  CHECK(in_parts == has{"5434"});
  CHECK_FALSE(contains(in_parts, "5433"));
  CHECK(run_json({"status"})["undreamed_sessions"].integer().value_or(0) == 0);

  run({"rebuild-index"});
  dream();
  CHECK_FALSE(contains(read(memory / "local/dreamed.tsv"), "#"));
  const auto whole = listed();
  CHECK(std::ranges::is_permutation(lines_of(whole), lines_of(in_parts)));
  CHECK(run({"sessions", "--json"}) == episodes);
}

TEST_CASE_FIXTURE(agent_user, "a turn's dream leaves a backlog to the next dream") {
  say("2026-03-01-backlog", "Never use floats for money, store prices as integer cents.");
  say("2026-03-01-backlog", report_of(0, 120'000), 0, event_role::tool_result);
  end_turn("From now on, always use pnpm instead of npm in this repo.");
  CHECK(listed() == has{"pnpm"});
  CHECK_FALSE(contains(listed(), "integer cents"));
  dream();
  CHECK(listed() == has{"integer cents"});
}

TEST_CASE_FIXTURE(agent_user,
                  "a look at all agents finds what has grown, and a memory that is gone") {
  const auto say_here = [&](std::string_view words) {
    must(storage::append_to_file(
        home / ".claude/projects/shop/one.jsonl",
        claude_line("user", json{words}.dump(), format(R"("cwd":"{}",)", project.string()))));
  };
  say_here("Never use floats for money, store prices as integer cents.");
  run({"setup", "--yes"});
  REQUIRE(listed() == has{"integer cents"});
  say_here("From now on, always use pnpm instead of npm in this repo.");
  hook("session-start");
  CHECK(listed() == has{"pnpm"});
  fs::remove_all(memory);
  run({"setup", "--yes"});
  CHECK(listed() == has{"integer cents"});
}

TEST_CASE_FIXTURE(agent_user, "setup finds a folder of transcripts that was moved into place") {
  write(root / "backup/one.jsonl",
        claude_line("user", R"("Never use floats for money, store prices as integer cents.")",
                    format(R"("cwd":"{}",)", project.string())));
  must(storage::make_folders(home / ".claude/projects"));
  std::this_thread::sleep_for(std::chrono::seconds{3});  // Until the file counts as old.
  run({"setup", "--yes"});
  fs::rename(root / "backup", home / ".claude/projects/shop");
  run({"setup", "--yes"});
  CHECK(listed() == has{"integer cents"});
}

TEST_CASE_FIXTURE(agent_user,
                  "archiving that is killed at any rename loses no session" * linux_only) {
  const auto started = parse_time("2020-01-02T00:00:00Z").value();
  const auto lines_of_session = [&](const std::string& id) {
    return storage::encode_meta({.id = id, .tool = "aider", .started = started}) +
           storage::encode_event({started, event_role::user, "the quokka plan"});
  };
  // Two sessions in the archive of a whole month, as the first release wrote it, and a live one.
  std::string month;
  json::members index;
  for (const std::string id : {"2020-01-02-first", "2020-01-02-second"}) {
    const auto content = lines_of_session(id);
    const auto lines = lines_of(content);
    month += storage::encode_archived({id, {lines.begin(), lines.end()}});
    index.emplace_back(id, json::object({{"archive", "2020/01/2020-01-archive.jsonl.gz"}}));
  }
  const auto folder = memory / "sessions/2020/01";
  write(folder / "2020-01-archive.jsonl.gz", storage::gzip(month));
  write(folder / "2020-01-index.json", json::object(index).dump());
  write(folder / "2020-01-02-live.jsonl", lines_of_session("2020-01-02-live"));
  dream();
  fs::copy(umx, root / "before", fs::copy_options::recursive);

  int kills = 0;
  for (bool was_killed = true; was_killed; ++kills) {
    fs::remove_all(umx);
    fs::copy(root / "before", umx, fs::copy_options::recursive);
    const auto inject = format("inject=rename,renameat,renameat2:signal=KILL:when={}", kills + 1);
    was_killed = call_under({"strace", "-f", "-o", "/dev/null", "-e", inject}, {"archive-sessions"})
                     .exit_code != 0;
    CAPTURE(kills);
    CHECK(lines_of(run({"search", "--raw", "quokka"})).size() == 3);
    run({"archive-sessions"});
    CHECK(storage::list_files(folder, ".gz") == strings{"2020-01-02-first.jsonl.gz",
                                                        "2020-01-02-live.jsonl.gz",
                                                        "2020-01-02-second.jsonl.gz"});
    REQUIRE(kills < 40);
  }
  CHECK(kills >= 6);
}

}  // namespace
}  // namespace gitmem::test
