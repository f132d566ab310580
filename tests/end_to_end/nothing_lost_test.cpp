// What a person does to the files, or what goes wrong around a write, loses nothing.

#include <thread>

#include "storage/os/files.hpp"
#include "storage/os/lock.hpp"
#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

struct editor : agent_user {
  fs::path file = memory / "facts/topics/ops.md";

  /// Takes the line out of its file, and returns it.
  std::string cut(const std::string& id) const {
    const auto whole = read(file);
    for (const auto line : lines_of(whole))
      if (contains(line, id)) {
        write(file, replace_all(whole, format("{}\n", line), ""));
        return format("{}\n", line);
      }
    FAIL("no line has ", id);
    return "";
  }

  std::string advice() const { return run_json({"doctor"})["advice"].dump(); }
  std::size_t sessions() const {
    return storage::list_files(memory / "sessions", ".jsonl", storage::depth::recursive).size();
  }
};

TEST_CASE_FIXTURE(editor, "a line that is deleted and put back is the fact that it was") {
  const auto id = remember("The canary runs in Oslo", {"--topic", "ops"});
  remember("Backups are kept for a month", {"--topic", "ops"});
  const auto line = cut(id);
  dream();
  CHECK_FALSE(contains(listed(), "Oslo"));

  auto target = file;
  SUBCASE("in its file") {}
  SUBCASE("in another") {
    target.replace_filename("canary.md");
  }
  SUBCASE("among the private facts") {
    target = memory / "local/private/ops.md";
  }
  must(storage::append_to_file(target, line));
  CHECK(listed() == has{id});
  dream();
  CHECK(listed() == has{id});
  CHECK(remember("The canary runs in Oslo",
                 {"--scope", contains(target.native(), "private") ? "private" : "project"}) == id);
}

TEST_CASE_FIXTURE(editor, "a line that is put back after a sync comes back everywhere") {
  const agent_user colleague;
  const auto remote = bare_remote();
  const auto id = remember("The canary runs in Oslo", {"--topic", "ops"});
  const auto sync_both = [&] {
    run({"sync"});
    colleague.run({"sync"});
  };
  run({"setup-remote", remote});
  colleague.run({"setup-remote", remote});
  sync_both();
  const auto line = cut(id);
  sync_both();
  CHECK(colleague.listed().empty());

  must(storage::append_to_file(file, line));
  colleague.remember("Backups are kept for a month", {"--topic", "ops"});
  colleague.run({"sync"});
  sync_both();
  CHECK(listed() == has{id});
  CHECK(colleague.listed() == has{id});
}

TEST_CASE_FIXTURE(editor, "a deletion is on record, whichever write commits it") {
  const auto id = remember("The canary runs in Oslo", {"--topic", "ops"});
  cut(id);
  remember("Backups are kept for a month", {"--topic", "ops"});
  CHECK(read(memory / "meta/tombstones.jsonl") == has{id});
}

TEST_CASE_FIXTURE(editor, "what is saved again is said, though its line was kept out") {
  const auto id = remember("The canary runs in Oslo", {"--topic", "ops"});
  const auto whole = read(file);
  SUBCASE("by a tombstone") {
    run({"forget", id});
  }
  SUBCASE("by the ledger") {
    write(memory / "meta/ledger/removals.jsonl",
          json::object({{"id", id}, {"action", "prune"}, {"ts", now()}}).dump());
  }
  write(file, whole);
  CHECK(listed().empty());
  remember("The canary runs in Oslo", {"--topic", "ops"});
  CHECK(listed() == has{"Oslo"});
}

TEST_CASE_FIXTURE(editor, "a session with which the dream fails is set aside, and named") {
  say("first", "From now on always sign the tags.");
  dream();
  const auto rules = memory / format("facts/topics/{}.md", stored("sign").place.topic);
  const auto whole = read(rules);
  write(rules, "\xFF\xFE");
  say("unlucky", "From now on always use pnpm.");
  say("harmless", "Good morning");

  const auto first = call({"dream", "--force", "--json"});
  CHECK(first.exit_code == 0);
  CHECK(first.err == has{"unlucky is set aside"});
  CHECK(must(json::parse(first.out))["sessions"].integer() == 1);
  CHECK(advice() == has{"set unlucky aside"});

  write(rules, whole);
  hook("stop");
  CHECK_FALSE(contains(listed(), "pnpm"));
  SUBCASE("until it grows") {
    say("unlucky", "Thanks");
    hook("stop");
  }
  SUBCASE("until a person asks") {
    dream();
  }
  CHECK(listed() == has{"pnpm"});
  CHECK_FALSE(contains(advice(), "aside"));
}

TEST_CASE_FIXTURE(editor, "doctor names a dream that fails, until one has worked") {
  fs::create_directories(memory / "meta/dream-state.json/in-the-way");
  say("first", "From now on always use pnpm.");
  hook("stop");
  CHECK(advice() == has{"the last dream failed"});
  fs::remove_all(memory / "meta/dream-state.json");
  hook("stop");
  CHECK_FALSE(contains(advice(), "dream"));
  CHECK(listed() == has{"pnpm"});
}

TEST_CASE_FIXTURE(editor,
                  "without a daemon, jobs queue behind one process and keep no credential") {
  env.variables["GH_TOKEN"] = "not-for-the-disk";
  const auto queue = umx / "state/queues" / hex_hash("shop") / "turns";
  constexpr std::size_t turns = 4;
  {
    const auto working = must(storage::lock_file(queue / "working.lock"));
    for (std::size_t n = 0; n < turns; ++n) {
      const auto log = root / format("turn{}.jsonl", n);
      write(log, codex_header(format("thread-{}", n), project) + codex_user(format("Turn {}", n)));
      run({"hooks", "codex", "stop"}, payload({{"transcript_path", log.string()}}));
    }
    while (storage::list_files(queue, ".job").size() < turns)
      std::this_thread::yield();
    CHECK(sessions() == 0);
    CHECK_FALSE(holds("not-for-the-disk"));
  }
  settle();
  CHECK(sessions() == turns);
  CHECK(storage::list_files(queue, ".job").empty());
}

TEST_CASE_FIXTURE(editor, "turns that come with hooks wait, redacted and in order, for a commit") {
  const auto end_amp_turn = [&](const std::string& words) {
    const auto event = json::object({{"role", "user"}, {"content", words}});
    run({"hooks", "amp", "stop"}, payload({{"events", json::array({event})}}));
    settle();
  };
  const std::string key =
      "AKIA"
      "ZXCVBNMLKJHGFDSA";
  git(memory, {"switch", "-q", "--detach"});
  end_amp_turn("The first, with " + key);
  end_amp_turn("The second");
  CHECK(sessions() == 0);
  CHECK_FALSE(holds(key));

  git(memory, {"switch", "-q", "main"});
  dream();
  const auto session = read(memory / "sessions/undated/amp-one.jsonl");
  CHECK(lines_of(session).size() == 3);
  CHECK(lines_of(session).at(1) == has{"The first"});
  CHECK(lines_of(session).at(2) == has{"The second"});
}

TEST_CASE_FIXTURE(editor, "a setup that ended before its dream is finished by the next") {
  say("captured", "From now on always use pnpm.");
  CHECK(run_json({"setup", "--yes"})["learned"]["sessions"].integer() == 1);
  CHECK(listed() == has{"pnpm"});
  CHECK(run_json({"setup", "--yes"})["learned"]["sessions"].integer() == 0);
}

TEST_CASE_FIXTURE(sandbox, "removing the set-up gives back the bytes that were there") {
  const files before{
      {".claude/settings.json", "{\"hooks\": {\"Stop\": [ ], \"SessionEnd\": null}, \"a\": 1}"},
      {".claude.json", "{\n  \"mcpServers\": {\n  },\n  \"key\": \"hush-hush\"\n}\n"},
      {".gemini/settings.json", "// Nothing yet\n"}};
  for (const auto& [path, text] : before)
    write(home / path, text);
  run({"setup", "--yes", "--no-learn"});
  run({"setup", "--yes", "--no-learn"});
  CHECK_FALSE(holds("hush-hush"));
  const auto changed = [](const std::string& text) {
    return replace_all(text, "hush-hush", "new");
  };
  write(home / ".claude.json", changed(read(home / ".claude.json")));
  run({"setup", "--remove", "--yes"});
  for (const auto& [path, text] : before)
    CHECK(read(home / path) == changed(text));
}

}  // namespace
}  // namespace gitmem::test
