// Writing a backup never harms an earlier one, and cleaning up one machine deletes nothing on
// another.

#include "storage/os/files.hpp"
#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

std::string restored_from(const fs::path& backup) {
  const sandbox fresh;
  fresh.run({"import", "--full", backup});
  return fresh.run({"view", "--list", "--cwd", fresh.memory});
}

struct exporter : agent_user {
  fs::path backup = root / "backup";
  std::string first = remember("Invoices are numbered by year");
};

TEST_CASE_FIXTURE(exporter,
                  "an export that is killed at any rename leaves a whole backup" * linux_only) {
  strings arguments{"export", "--out", backup};
  SUBCASE("of a project") {}
  SUBCASE("of the home") {
    arguments.emplace_back("--all");
  }
  run(arguments);
  remember("Refunds need a reason");
  int kills = 0;
  for (;; ++kills) {
    const auto inject = format("inject=rename,renameat,renameat2:signal=KILL:when={}", kills + 1);
    if (call_under({"strace", "-o", "/dev/null", "-e", inject}, arguments).exit_code == 0)
      break;
    CHECK(restored_from(backup) == has{"Invoices"});
    REQUIRE(kills < 30);
  }
  CHECK(kills >= 3);
  CHECK(restored_from(backup) == has{"Refunds"});
}

TEST_CASE_FIXTURE(exporter, "what a first export leaves when it is killed does not stop the next") {
  write(backup / "snapshot.new/facts/topics/half.md", "- Half");
  run({"export", "--out", backup});
  CHECK(lines_of(restored_from(backup)).size() == 1);
}

TEST_CASE_FIXTURE(exporter, "only the memory that continues a backup may replace it") {
  strings arguments{"export", "--out", backup};
  SUBCASE("of a project") {}
  SUBCASE("of the home") {
    arguments.emplace_back("--all");
  }
  run(arguments);
  const agent_user successor;
  CHECK(successor.refusal(arguments) == has{"neither wrote nor was restored from"});
  CHECK(restored_from(backup) == has{"Invoices"});

  successor.run({"import", "--full", backup});
  successor.remember("Refunds need a reason");
  successor.run(arguments);
  CHECK(refusal(arguments) == has{"neither wrote nor was restored from"});
  CHECK(restored_from(backup) == has{"Refunds"});
}

TEST_CASE_FIXTURE(exporter, "another project's export is not replaced") {
  const auto other = add_project("blog");
  run({"remember", "Posts are in Markdown"}, "", other);
  for (const std::string form : {"full", "memories"}) {
    const auto folder = root / form;
    run({"export", "--format", form, "--out", folder});
    CHECK(call({"export", "--format", form, "--out", folder}, "", other).exit_code == 1);
    run({"export", "--format", form, "--out", folder});
  }
}

TEST_CASE_FIXTURE(exporter, "a backup that does not say whose it is, is kept beside the new one") {
  run({"export", "--out", backup});
  const auto manifest = backup / "backup-manifest.json";
  write(manifest, replace_all(read(manifest), "\"id\"", "\"unknown\""));
  const agent_user stranger;
  CHECK(stranger.call({"export", "--out", backup}).err == has{"earlier"});
  CHECK(restored_from(backup / "earlier" / iso_date(now())) == has{"Invoices"});
}

TEST_CASE_FIXTURE(exporter, "a deleted project leaves the backup, and is kept beside it") {
  run({"export", "--all", "--out", backup});
  fs::remove_all(memory);
  SUBCASE("also if a new one has taken its name") {
    remember("Refunds need a reason");
  }
  SUBCASE("if none has") {}
  CHECK(call({"export", "--all", "--out", backup}).err == has{"projects/shop"});
  const sandbox fresh;
  fresh.run({"import", "--full", backup});
  CHECK_FALSE(fresh.holds("Invoices"));
  CHECK(restored_from(backup / "earlier" / iso_date(now())) == has{"Invoices"});
}

struct colleagues : exporter {
  agent_user other;
  fs::path remote = bare_remote();

  colleagues() {
    for (const agent_user* each : std::array<const agent_user*, 2>{this, &other}) {
      each->run({"config", "set", "sync.sessions", "share"});
      each->run({"setup-remote", remote});
    }
    sync_both();
  }

  void sync_both() const {
    run({"sync"});
    other.run({"sync"});
    run({"sync"});
  }
  std::string on_remote() const { return git(remote, {"ls-tree", "-r", "--name-only", "main"}); }
  static strings sessions_of(const agent_user& machine) {
    return storage::list_files(machine.memory / "sessions", "", storage::depth::recursive);
  }
};

TEST_CASE_FIXTURE(colleagues, "sessions that are deleted to free a disk stay everywhere else") {
  other.say("2020-01-05-old", "An old remark", 2000);
  other.say("recent", "A recent remark");
  other.run({"archive-sessions"});
  sync_both();
  const auto theirs = sessions_of(other);
  REQUIRE(theirs.size() == 3);

  fs::remove_all(memory / "sessions");
  say("2020-01-09-mine", "Another old remark", 2000);
  sync_both();
  run({"archive-sessions"});
  sync_both();
  for (const auto& file : theirs) {
    CHECK(contains(sessions_of(other), file));
    CHECK(on_remote() == has{file});
  }
  for (const auto* words : {"An old remark", "Another old remark"})
    CHECK(other.run({"search", "--raw", "old remark"}) == has{words});
  CHECK_FALSE(contains(sessions_of(*this), "undated/recent.jsonl"));
}

TEST_CASE_FIXTURE(colleagues, "sessions that plain git has taken off the remote stay here") {
  other.say("recent", "A recent remark");
  sync_both();
  git(memory, {"rm", "-rq", "sessions"});
  git(memory, {"commit", "-qm", "Make room"});
  git(memory, {"push", "-q", "origin", "main"});
  other.run({"sync"});
  CHECK(sessions_of(other) == strings{"undated/recent.jsonl"});
  CHECK_FALSE(contains(on_remote(), "recent"));
}

TEST_CASE_FIXTURE(colleagues, "after a restore, a sync brings back what the team has done since") {
  const auto outdated = remember("Invoices go out by post");
  write(memory / "procedures/pay.md", "# Pay\n\nBy cheque.\n");
  sync_both();
  remember("Credit notes are negative invoices");
  run({"export", "--out", backup});

  other.remember("Refunds need a reason");
  other.run({"forget", outdated});
  other.say("recent", "A recent remark");
  write(other.memory / "procedures/pay.md", "# Pay\n\nBy transfer.\n");
  other.run({"sync"});
  run({"sync"});
  run({"import", "--full", backup, "--force"});
  CHECK_FALSE(contains(listed(), "Refunds"));
  sync_both();
  for (const agent_user* each : std::array<const agent_user*, 2>{this, &other}) {
    CHECK(each->listed() == has{"Refunds"});
    CHECK(each->listed() == has{"Credit notes"});
    CHECK_FALSE(contains(each->listed(), "by post"));
    CHECK(read(each->memory / "procedures/pay.md") == has{"transfer"});
    CHECK(sessions_of(*each).size() == 1);
  }

  const auto file = memory / format("facts/topics/{}.md", stored("Refunds").place.topic);
  fs::remove(file);
  sync_both();
  CHECK_FALSE(contains(other.listed(), "Refunds"));
}

TEST_CASE_FIXTURE(colleagues, "a note that one edits while another removes it stays") {
  const auto learned = run_json({"learn", "--goal", "Trim the logs", "--decision", "Rotate daily"});
  sync_both();
  const auto path =
      "notes" /
      fs::path{storage::list_files(memory / "notes", ".md", storage::depth::recursive).at(0)};
  write(other.memory / path, read(other.memory / path) + "\nWeekly was too slow.\n");
  run({"forget", learned["id"].text()});
  sync_both();
  CHECK(read(memory / path) == has{"Weekly"});
  CHECK(read(other.memory / path) == has{"Weekly"});

  run({"forget", learned["id"].text()});
  sync_both();
  CHECK_FALSE(storage::stamp_of(other.memory / path));
}

}  // namespace
}  // namespace gitmem::test
