#include "storage/os/files.hpp"
#include "storage/os/gzip.hpp"
#include "storage/repo/bundle.hpp"
#include "tests/support/dreamer.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

constexpr auto codename_rule = "Always bill the client under the codename quincewood.";

struct keeper : dreamer {
  void check_repo_is_sound() const {
    CHECK(git(memory, {"status", "--porcelain"}).empty());
    CHECK(git(memory, {"fsck", "--full", "--unreachable", "--no-progress"}).empty());
  }
  static std::map<std::string, std::string> files_of(const fs::path& repo) {
    std::map<std::string, std::string> contents;
    for (const auto& path : storage::list_repo_files({repo}))
      contents[path] = read(repo / path);
    return contents;
  }

  fs::path out = root / "out";
};

TEST_CASE_FIXTURE(keeper, "a purge leaves no trace of what became of a session's facts") {
  const auto kept = remember("Releases are cut on Tuesdays");
  say("other", "Remember that the dev database runs on port 5433.", 9);
  dream();
  say("doomed", codename_rule, 5);
  say("doomed", "From now on, always sign invoices as marlinspike.", 5);
  say("doomed", "Never mention the larkspur merger in commit messages.", 5);
  say("doomed", "Remember that the dev database runs on port 5987.", 5);
  dream({"--force-lint"});
  run({"update", stored("quincewood").id, "Bill as quincewood, monthly"});
  run({"forget", stored("marlinspike").id});
  run({"promote", stored("larkspur").id, "--to", "user"});
  dream();
  run({"inject", "--prompt", "bill quincewood", "--session", "later"});
  git(memory, {"tag", "-f", "before"});
  git(memory, {"repack", "-q", "-d"});

  CHECK(run_json({"purge", "--session", "doomed", "--dry-run"})["facts_would_remove"].integer() ==
        4);
  CHECK(holds("quincewood"));
  const auto report = run_json({"purge", "--session", "doomed"});
  CHECK(report["session_removed"].boolean() == true);
  CHECK(report["remains"].items().empty());
  for (const auto* word : {"quincewood", "marlinspike", "larkspur", "port 5987"})
    CHECK_MESSAGE(!holds(word), word);
  check_repo_is_sound();
  dream();
  CHECK(lines_of(listed()).size() == 2);
  CHECK(listed() == has{"5433"});
  CHECK(git(memory, {"log", "--format=%s"}) == has{"umx: remember " + kept});
  CHECK(run_json({"purge", "--session", "doomed"})["session_removed"].boolean() == false);
  CHECK(call({"collect", "--tool", "x", "--session-id", "doomed"}, "again").err == has{"purged"});
  CHECK(call({"purge", "--session", "nosuchsession"}).err == has{"no session has the id"});
  become_agent();
  CHECK(call({"purge", "--session", "other"}).err == has{"only a person"});
}

TEST_CASE_FIXTURE(keeper, "what another session says too outlives a purge") {
  say("doomed", "From now on, always use pnpm to install packages.", 9);
  say("other", "From now on, always use pnpm to install packages.", 2);
  dream();
  const auto id = stored("pnpm").id;
  run({"purge", "--session", "doomed"});
  CHECK(run_json({"view", id})["source_session"].text() == "other");
  CHECK_FALSE(contains(git(memory, {"log", "-p", "--", "facts"}), "doomed"));
}

TEST_CASE_FIXTURE(keeper, "an archived session is purged from its archive") {
  say("2020-01-02-doomed", codename_rule, 2000);
  say("2020-01-03-other", "the wombat plan", 2000);
  dream();
  run({"archive-sessions"});
  run({"purge", "--session", "doomed"});
  CHECK_FALSE(holds("quincewood"));
  CHECK_FALSE(fs::exists(memory / "sessions/2020/01/2020-01-02-doomed.jsonl.gz"));
  CHECK(run({"search", "--raw", "wombat"}) == has{"2020-01-03-other"});
  check_repo_is_sound();
}

TEST_CASE_FIXTURE(keeper,
                  "a month's archive of an earlier release is read, purged from and split") {
  remember("Tags are signed.");
  const auto month = memory / "sessions/2020/01";
  std::string lines;
  json::members index;
  for (const auto& [id, words] : {std::pair{"2020-01-02-doomed", "the quincewood plan"},
                                  {"2020-01-03-other", "the wombat plan"}}) {
    const auto said =
        json::object({{"ts", "2020-01-02T00:00:00Z"}, {"role", "user"}, {"content", words}});
    lines += json::object({{"session_id", id}, {"payload", json::array({said})}}).dump() + '\n';
    index.emplace_back(id, json::object({{"archive", "2020/01/2020-01-archive.jsonl.gz"}}));
  }
  write(month / "2020-01-archive.jsonl.gz", storage::gzip(lines));
  write(month / "2020-01-index.json", json::object(index).dump());
  dream();
  CHECK(run({"search", "--raw", "quincewood"}) == has{"2020-01-02-doomed"});
  run({"purge", "--session", "doomed"});
  CHECK(must(storage::gunzip(read(month / "2020-01-archive.jsonl.gz"))) != has{"quince"});

  run({"archive-sessions"});
  CHECK(storage::list_files(month, ".gz") == strings{"2020-01-03-other.jsonl.gz"});
  CHECK(read(month / "2020-01-index.json") == has{"2020/01/2020-01-03-other.jsonl.gz"});
  CHECK(run({"search", "--raw", "wombat"}) == has{"2020-01-03-other"});
  check_repo_is_sound();
}

TEST_CASE_FIXTURE(keeper, "a session that a wrong clock dated ahead is purged from every commit") {
  say("doomed", codename_rule, -5);
  dream();
  run({"purge", "--session", "doomed"});
  CHECK_FALSE(holds("quincewood"));
}

TEST_CASE_FIXTURE(keeper, "all parts of a topic are one topic to an import and to a renaming") {
  run({"remember", "Tags are signed.", "--topic", "ops"}, "", add_project("other"));
  run({"export", "--format", "memories", "--out", out}, "", root / "code/other");
  write(memory / "facts/topics/ops.md", "- Logs rotate daily\n" + std::string(50'000, '\n'));
  remember("Tags are signed.", {"--topic", "ops"});
  run({"import", "--memories", out});
  CHECK(lines_of(listed()).size() == 2);
  run({"migrate-scope", "--from", "facts/topics/ops.md", "--to", "facts/topics/release.md"});
  CHECK(listed() != has{"[ops]"});
}

TEST_CASE_FIXTURE(keeper, "a purge leaves older packs alone, and nothing of the session in any") {
  remember("Tags are signed.");
  env.variables["GIT_COMMITTER_DATE"] = iso_time(days_ago(30));
  git(memory, {"commit", "-q", "--allow-empty", "-m", "Long ago"});
  env.variables.erase("GIT_COMMITTER_DATE");
  git(memory, {"repack", "-dq"});
  const auto packs = memory / ".git/objects/pack";
  const auto old = packs / storage::list_files(packs, ".idx").at(0);
  fs::last_write_time(old, fs::last_write_time(old) - std::chrono::days{30});
  say("doomed", codename_rule);
  dream();
  git(memory, {"repack", "-dq"});
  run({"purge", "--session", "doomed"});
  CHECK_FALSE(holds("quincewood"));
  CHECK(fs::exists(old));
  CHECK(listed() == has{"Tags are signed."});
  check_repo_is_sound();
}

TEST_CASE_FIXTURE(keeper, "neither a purged transcript nor its fork is captured again") {
  const auto original = claude_line("user", json{codename_rule}.dump(), R"("uuid":"u1",)");
  write(root / "first.jsonl", original);
  const strings capture{"capture", "claude-code", "--file", root / "first.jsonl"};
  run({"purge", "--session", run_json(capture)["umx_session_id"].text()});
  write(root / "first.jsonl", original + claude_user("More on quincewood"));
  run(capture);
  write(root / "fork.jsonl",
        replace_all(original + claude_user("the wombat plan"), R"("one")", R"("two")"));
  run({"capture", "claude-code", "--file", root / "fork.jsonl"});
  CHECK(holds("wombat"));
  CHECK_FALSE(holds("quincewood"));
}

TEST_CASE_FIXTURE(keeper,
                  "a purge says what a remote still has, and leaves its commits unless asked") {
  say("doomed", codename_rule);
  dream();
  git(root, {"init", "-q", "--bare", "remote.git"});
  git(memory, {"remote", "add", "origin", root / "remote.git"});
  git(memory, {"push", "-q", "origin", "main"});
  const auto done = call({"purge", "--session", "doomed"});
  CHECK(done.err == has{"remains in old commits: on origin"});
  CHECK(run({"search", "quincewood"}).empty());
  git(memory, {"push", "-q", "origin", "main"});
  CHECK(call({"purge", "--session", "doomed", "--pushed-too"}).err == has{"--force-push"});
  CHECK_FALSE(holds("quincewood"));
  check_repo_is_sound();
}

TEST_CASE_FIXTURE(keeper, "a full backup comes back byte for byte, and replaces nothing unasked") {
  say("one", codename_rule);
  dream();
  remember("The tunnel is called otter", {"--scope", "private"});
  run({"diary", "append", "Began"});
  write(root / "empty.bin", "");
  run({"blob", "store", root / "empty.bin"});
  run({"export", "--out", out});
  const auto blog = add_project("blog");
  run({"import", "--full", out}, "", blog);
  CHECK(files_of(umx / "projects/blog") == files_of(memory));
  CHECK(run({"view", "--list"}, "", blog) == listed());
  CHECK_FALSE(contains(git(umx / "projects/blog", {"log", "-p"}), "otter"));

  fs::remove_all(umx / "projects/blog");
  remember("A later fact");
  CHECK(run_json({"import", "--full", out, "--dry-run"})["force_required"].boolean() == true);
  CHECK(call({"import", "--full", out}).err == has{"--force"});
  run({"purge", "--session", "one"});
  run({"import", "--full", out, "--force"});
  CHECK(lines_of(listed()).size() == 1);
  CHECK_FALSE(holds("quincewood"));
  CHECK(call({"export", "--out", project}).err == has{"neither an empty folder nor a backup"});
  CHECK(call({"export", "--out", memory / "copy"}).err == has{"inside the memory home"});
}

TEST_CASE_FIXTURE(keeper, "a backup replaces a file into which a secret has been typed") {
  remember("Carts expire daily", {"--topic", "carts"});
  run({"export", "--out", out});
  write(memory / "facts/topics/carts.md", "- The cart store has password=Zq81LmXv02Hd73Kp\n");
  run({"import", "--full", out, "--force"});
  CHECK(listed() == has{"expire daily"});
  CHECK_FALSE(contains(listed(), "cart store"));
}

TEST_CASE_FIXTURE(keeper, "a backup of everything brings a lost home back") {
  remember("Carts expire daily");
  remember("I like short answers", {"--scope", "user"});
  run({"secret", "set", "token", "mauveotter"});
  const auto twin = add_project("other/shop");
  run({"remember", "Invoices are numbered per tenant"}, "", twin);
  run({"projects", "seal"});
  CHECK(call({"export", "--out", root / "one"}).err == has{"--all"});
  const auto before = listed();
  run({"export", "--all", out}, "", home);
  CHECK(fs::status(out).permissions() == fs::perms::owner_all);
  CHECK(call({"export", "--all", root / "one"}).err == has{"name a new folder"});

  fs::remove_all(umx);
  run({"import", "--full", out, "--dry-run"}, "", home);
  CHECK_FALSE(fs::exists(umx));
  CHECK(call({"import", out}, "", home).err == has{"holds no remotes"});
  CHECK(run({"view", "--list"}, "", twin) == has{"per tenant"});
  CHECK(listed() == before);
  CHECK(run({"secret", "get", "token"}) == "mauveotter\n");
  CHECK(run({"config", "get", "sealed", "--project", "shop"}) == "true\n");
  CHECK(storage::list_folders(umx / "projects") == strings{"shop", "shop-2"});

  // One repo that is refused keeps the others from being replaced.
  run({"remember", "A later fact"}, "", twin);
  fs::remove_all(umx / "user");
  run({"config", "set", "bridge.max_facts", "3"});
  CHECK(call({"import", "--full", out}).err == has{"projects/shop-2"});
  CHECK_FALSE(contains(listed(), "short answers"));
  CHECK(call({"import", "--full", out, "--force"}).err == has{"Your settings stay"});
  CHECK(listed() == before);
}

TEST_CASE_FIXTURE(keeper, "a backup's archives are redacted, and else stay as they are") {
  say("2020-01-02-old", codename_rule, 2000);
  dream();
  run({"archive-sessions"});
  run({"export", "--out", out});
  CHECK(run_json({"import", "--full", out, "--dry-run"})["changed_files"].items().empty());
  const fs::path archive = "sessions/2020/01/2020-01-02-old.jsonl.gz";
  write(out / "snapshot" / archive,
        storage::gzip(replace_all(must(storage::gunzip(read(memory / archive))), "quincewood",
                                  "password=Zq81LmXv02Hd73Kp")));
  run({"import", "--full", out, "--force"});
  CHECK_FALSE(contains(must(storage::gunzip(read(memory / archive))), "Zq81LmXv02Hd73Kp"));
  CHECK(run({"search", "--raw", "codename"}) == has{"[REDACTED:secret]"});
}

TEST_CASE_FIXTURE(keeper, "a backup with a path that escapes is refused whole") {
  write(out / "snapshot/facts/topics/a.md", "- A fact with password=Zq81LmXv02Hd73Kp\n");
  write(out / "snapshot/.git/config", "");
  write(out / "outside.md", "");
  fs::create_directory_symlink(out, out / "snapshot/link");
  const auto import = [&](const std::string& path) {
    const strings listing{"facts/topics/a.md", path};
    write(out / "backup-manifest.json",
          json::object({{"format_version", 1}, {"files", listing}}).dump());
    return call({"import", "--full", out});
  };
  for (const auto& path :
       strings{"../outside.md", out / "outside.md", ".git/config", "link/outside.md", "none.md"}) {
    CHECK_MESSAGE(import(path).exit_code == 1, path);
    CHECK(listed().empty());
  }
  CHECK(import("facts/topics/a.md").exit_code == 0);
  CHECK(listed() == has{"A fact with"});
  CHECK_FALSE(holds("Zq81LmXv02Hd73Kp"));
}

TEST_CASE_FIXTURE(keeper, "memories travel whole, and their edits come back") {
  const auto id = plant(
      {.text = "The queue is NATS", .place = {.topic = "queue"}, .kind = fact_kind::decision});
  const auto scoped = remember("Stay idempotent", {"--file", "app/Hook.py"});
  remember("The tunnel is called otter", {"--scope", "private"});
  const strings exporting{"export", "--format", "memories", "--out", out};
  CHECK(run_json(exporting)["files_copied"].integer() == 2);
  const auto blog = add_project("blog");
  run({"import", "--memories", out}, "", blog);
  for (const auto& each : {id, scoped})
    for (const auto* field : {"text", "scope", "topic", "kind", "encoding_strength", "created"})
      CHECK(must(json::parse(run({"view", each}, "", blog)))[field].dump() ==
            run_json({"view", each})[field].dump());

  const auto file = out / format("queue--{}.md", id);
  write(file, "\xEF\xBB\xBF" + replace_all(replace_all(read(file), "NATS", "Kafka"), "\n", "\r\n"));
  write(out / "new.md", "# Title\n\nBackups run\nat night\n");
  CHECK(call(exporting).err == has{"was edited since"});
  CHECK(run_json({"import", "--memories", out})["changed_files"].items().size() == 2);
  CHECK(run_json({"view", id})["text"].text() == "The queue is Kafka");
  CHECK(stored("Backups run at night").strength == 5);
  CHECK(run_json({"import", "--memories", out})["changed_files"].items().empty());

  write(out / ".umx-memories-manifest.json",
        R"({"format_version":1,"entries":[{"path":"../x.md"}]})");
  CHECK(call({"import", "--memories", out}).err == has{"leads out of its folder"});
}

TEST_CASE_FIXTURE(keeper, "what a backup brings to this machine's own files is redacted too") {
  remember("The tunnel is called otter", {"--scope", "private"});
  run({"export", "--out", out});
  const std::string line = "- The tunnel takes password=Zq81LmXv02Hd73Kp";
  const std::map<std::string, std::string> added{
      {"local/private/tunnel.md", line},
      {"local/diary.md", line},
      {"local/notes/tunnel.md", line},
      {"local/quarantine/s.jsonl", json::object({{"content", line}}).dump()},
      {"meta/gaps.jsonl", json::object({{"proposed_fact", line}}).dump()},
      {"local/secret/door.md", "- The door takes password=Mw44KxRt90Ab12Cd"}};
  auto listing = must(json::parse(read(out / "backup-manifest.json")))["files"].texts();
  for (const auto& [path, content] : added) {
    write(out / "snapshot" / path, content + '\n');
    listing.push_back(path);
  }
  write(out / "backup-manifest.json",
        json::object({{"format_version", 1}, {"files", listing}}).dump());
  run({"import", "--full", out, "--force"});
  CHECK_FALSE(holds("Zq81LmXv02Hd73Kp"));
  CHECK(listed() == has{"The tunnel takes password=[REDACTED"});
  CHECK(read(memory / "local/secret/door.md") == has{"Mw44KxRt90Ab12Cd"});
}

TEST_CASE_FIXTURE(keeper, "a purge takes the session out of the daemon's and the hooks' logs") {
  const std::string id = "0a1b2c3d-1111-2222-3333-444455556666";
  const auto transcript = root / (id + ".jsonl");
  write(transcript, claude_user(codename_rule));
  run({"capture", "claude-code", "--file", transcript});
  remember("Releases are cut on Tuesdays");
  run({"inject", "--prompt", "when are releases cut", "--session", id});
  REQUIRE(storage::list_files(memory / "local/said", ".log").size() == 1);
  const strings logs{"daemon.log", "daemon.1.log", "hooks/failures.jsonl",
                     "hooks/failures.jsonl.old"};
  for (const auto& log : logs)
    write(umx / "state" / log, format("before\ncannot read {}\nafter\n", transcript.string()));
  write(umx / "state/set-aside.json",
        json::array({json::object({{"input", transcript.string()}, {"since", iso_time(now())}})})
            .dump());

  run({"purge", "--session", "0a1b2c3d", "--dry-run"});
  CHECK(read(umx / "state/daemon.log") == has{id});
  run({"purge", "--session", "0a1b2c3d"});
  for (const auto& log : logs)
    CHECK(read(umx / "state" / log) == "before\nafter\n");
  CHECK_FALSE(contains(read(umx / "state/set-aside.json"), id));
  CHECK(storage::list_files(memory / "local/said", ".log").empty());
}

TEST_CASE_FIXTURE(keeper, "a purge reaches the onboarding brief") {
  write(project / "main.py", "print(1)\n");
  git(project, {"add", "main.py"});
  say("doomed", codename_rule);
  dream();
  CHECK(run({"onboarding"}) == has{"quincewood"});
  run({"purge", "--session", "doomed"});
  CHECK_FALSE(holds("quincewood"));
  check_repo_is_sound();
}

TEST_CASE_FIXTURE(keeper, "an older backup does not open the door to purged facts") {
  say("doomed", codename_rule);
  dream();
  run({"export", "--out", out});
  run({"export", "--format", "memories", "--out", root / "memories"});
  run({"purge", "--session", "doomed"});
  run({"import", "--full", out, "--force"});
  run({"import", "--memories", root / "memories"});
  CHECK_FALSE(holds("quincewood"));
}

}  // namespace
}  // namespace gitmem::test
