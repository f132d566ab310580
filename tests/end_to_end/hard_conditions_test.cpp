#include <thread>

#include <unistd.h>

#include "storage/os/files.hpp"
#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

constexpr auto pnpm_rule = "Always use pnpm instead of npm in this repo.";

std::map<std::string, std::string> files_in(const fs::path& folder) {
  std::map<std::string, std::string> found;
  for (const auto& path : storage::list_files(folder, "", storage::depth::recursive))
    found[path] = read(folder / path);
  return found;
}

/// A memory with one fact, in the topic `carts`.
struct hardship : agent_user {
  std::string first = remember("Carts expire daily", {"--topic", "carts"});
  fs::path carts = memory / "facts/topics/carts.md";
  /// Root obeys a file's mode only without these capabilities.
  strings as_user =
      ::geteuid() == 0
          ? strings{"setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"}
          : strings{"env"};

  void check_sound() const {
    CHECK(git(memory, {"status", "--porcelain"}) == "");
    git(memory, {"fsck", "--no-dangling"});
  }

  /// Reading works through every door, under this wrapper.
  void check_answers(const strings& wrapper = {"env"}) const {
    const auto prompt = payload({{"prompt", "when do carts expire?"}});
    for (const auto& done :
         {call_under(wrapper, {"search", "carts"}), call_under(wrapper, {"view", "--list"}),
          call_under(wrapper, {"mcp"}, tool_call("search_memory", {{"query", "carts"}})),
          call_under(wrapper, {"hooks", "codex", "user-prompt-submit"}, prompt)}) {
      INFO(done.err);
      CHECK(done.exit_code == 0);
      CHECK(done.out == has{"Carts expire daily"});
    }
    settle();
  }

  /// Gives the branches `main` and `other` each another line at the end of the topic.
  void diverge() const {
    git(memory, {"branch", "other"});
    for (const std::string branch : {"other", "main"}) {
      git(memory, {"switch", "-q", branch});
      write(carts, read(carts) + format("- Typed on {}\n", branch));
      git(memory, {"commit", "-qam", "By hand"});
    }
  }

  void git_fails(const std::string& command) const {
    const auto line = "git -c user.name=Test -c user.email=test@example.com " + command;
    REQUIRE(must(storage::run_program({{"sh", "-c", line}, memory, env})).exit_code != 0);
  }
};

TEST_CASE_FIXTURE(hardship, "a read-only home answers, and keeps a new fact for later") {
  const auto chmod = [&](const char* mode) {
    must(storage::run_program({{"chmod", "-R", mode, home}}));
  };
  SUBCASE("with a current index") {}
  SUBCASE("with an index that is behind") {
    write(memory / "facts/topics/mine.md", "- Typed by hand\n");
  }
  chmod("a-w");
  check_answers(as_user);
  CHECK(call_under(as_user, {"doctor"}).out == has{"cannot be written"});
  CHECK(call_under(as_user, {"remember", "The queue is NATS"}).out == has{"import-pending"});
  const auto forgetting = call_under(as_user, {"forget", first});
  CHECK(forgetting.exit_code == 1);
  CHECK(forgetting.err == has{"Permission denied; "});
  const auto ended = call_under(as_user, {"hooks", "codex", "stop"}, payload());
  CHECK((ended.exit_code == 0 && ended.out.empty() && ended.err.empty()));
  settle();
  chmod("u+w");
  run({"import-pending"});
  CHECK(listed() == has{"NATS"});
}

TEST_CASE_FIXTURE(hardship, "settings that cannot be read are neither ignored nor replaced") {
  const std::string settings = "redaction:\n  patterns: ['ACME-[0-9]+']\n";
  write(umx / "config.yaml", settings);
  fs::permissions(umx / "config.yaml", fs::perms::none);
  for (const auto& command : {strings{"remember", "The key is ACME-1234"},
                              strings{"config", "set", "dream.review", "true"}})
    CHECK(call_under(as_user, command).err == has{"check its owner and mode"});
  fs::permissions(umx / "config.yaml", fs::perms::owner_all);
  CHECK(read(umx / "config.yaml") == settings);
  CHECK_FALSE(holds("ACME-1234"));
}

TEST_CASE_FIXTURE(hardship,
                  "however little room is left, what is acknowledged is kept" * linux_only) {
  strings acknowledged{first};
  int refused = 0;
  for (const int bytes : {0, 300, 700, 2'000, 40'000, 4'000'000}) {
    CAPTURE(bytes);
    const strings cramped{"prlimit", format("--fsize={}", bytes)};
    const auto done =
        call_under(cramped, {"remember", format("Note n{}", bytes), "--topic", "carts"});
    if (done.exit_code == 0) {
      acknowledged.emplace_back(trim(done.out));
    } else {
      ++refused;
      CHECK(done.exit_code == 1);
    }
    CHECK(call_under(cramped, {"hooks", "codex", "stop"}, payload()).exit_code == 0);
    settle();
  }
  CHECK(refused > 0);
  remember("With room again");
  for (const auto& id : acknowledged)
    CHECK(listed() == has{id});
  check_sound();
}

TEST_CASE_FIXTURE(hardship, "after the clock has gone back, the later word still counts") {
  const auto ahead = days_ago(-3650);
  SUBCASE("to restore and to forget") {
    run({"forget", first});
    for (const auto* file : {config::layout::removals, config::layout::tombstones})
      write(memory / file, replace_all(read(memory / file), iso_date(now()), iso_date(ahead)));
    run({"restore", first});
    CHECK(listed() == has{first});
    run({"forget", first});
    write(carts, "- Carts expire daily\n");
    CHECK(listed() == "");
    fs::remove(carts);
    remember("Carts expire daily");
    CHECK(listed() == has{"Carts expire daily"});
  }
  SUBCASE("to revise") {
    const auto id = plant({.text = "The queue is NATS", .revised = revision{ahead, "box"}});
    run({"confirm", id});
    CHECK(stored("NATS").revised.value().time > ahead);
  }
  SUBCASE("to replace a value") {
    say("one", "The dev db is on 5433.", -3650);
    dream();
    say("two", "The dev db is on 5440.");
    dream();
    CHECK(listed() == has{"5440"});
    CHECK_FALSE(contains(listed(), "on 5433"));
  }
}

TEST_CASE_FIXTURE(hardship, "a dream that is dated in the future holds up no other") {
  dream();
  const auto marks = memory / "meta/dream-state.json";
  write(marks, replace_all(read(marks), iso_date(now()), iso_date(days_ago(-3650))));
  say("one", pnpm_rule);
  run({"dream"});
  CHECK(listed() == has{"pnpm"});
}

TEST_CASE_FIXTURE(hardship, "years that pass at once take no rule and nothing confirmed") {
  say("one", pnpm_rule);
  dream();
  for (const auto& file : storage::list_files(memory / "facts/topics", "")) {
    const auto path = memory / "facts/topics" / file;
    write(path, replace_all(read(path), iso_date(now()), iso_date(days_ago(3650))));
  }
  dream({"--force-lint"});
  CHECK(lines_of(listed()).size() == 2);
}

TEST_CASE_FIXTURE(agent_user, "home, project and program may have any path, and be links") {
  const auto odd = root / "Zoë's \"new\" $disk";
  const auto prefix = odd / "my tools/bin";
  fs::create_directories(prefix);
  for (const auto* program : {"gitmem", "gitmem-engine"})
    fs::copy_file(storage::own_program().replace_filename(program), prefix / program);
  write(odd / "home/.claude/settings.json", "{}");
  fs::rename(umx, odd / "mémoire");
  fs::rename(project, odd / "café shop");
  fs::create_directory_symlink(odd / "home", odd / "linked home");
  fs::create_directory_symlink(odd / "mémoire", odd / "home/.umx");
  fs::create_directory_symlink(odd / "café shop", odd / "linked shop");
  home = odd / "linked home";
  umx = home / ".umx";
  project = odd / "linked shop";
  env.variables = {
      {"PATH", "/usr/bin:/bin"}, {"HOME", home}, {"UMX_HOME", umx}, {"UMX_DAEMON", "off"}};

  must(storage::run_program({{prefix / "gitmem", "setup", "--yes"}, project, env}));
  const auto hooks = must(json::parse(read(home / ".claude/settings.json")))["hooks"];
  const auto as_installed = [&](std::string_view event, const json::members& fields) {
    const auto command = hooks[event].items().at(0)["hooks"].items().at(0)["command"].text();
    auto done = must(storage::run_program({{"sh", "-c", command}, project, env, payload(fields)}));
    settle();
    return done.out;
  };
  write(odd / "turn.jsonl", claude_user(pnpm_rule));
  as_installed("Stop", {{"transcript_path", (odd / "turn.jsonl").string()}});
  CHECK(as_installed("SessionStart", {}) == has{"pnpm"});
  CHECK(run({"search", "pnpm"}, "", odd / "café shop") == has{"pnpm"});

  git(odd, {"init", "-q", "--bare", "-b", "main", "far away.git"});
  run({"setup-remote", odd / "far away.git"});
  run({"sync"});
  CHECK(git(odd / "far away.git", {"grep", "pnpm", "main", "--", "facts"}) == has{"pnpm"});
  CHECK(storage::list_folders(odd / "mémoire/projects") == strings{"shop"});
  CHECK(fs::is_symlink(umx));
}

TEST_CASE_FIXTURE(hardship, "a fact file that is a link stays one, and its facts are committed") {
  const auto real = home / "dotfiles/carts.md";
  write(real, read(carts));
  fs::remove(carts);
  fs::create_symlink(real, carts);
  const auto remote = bare_remote();
  run({"setup-remote", remote});
  const auto second = remember("Carts hold forty items", {"--topic", "carts"});
  CHECK(read(real) == has{"forty items"});
  write(real, read(real) + "- Guests have no cart\n");
  dream();
  run({"sync"});
  const auto pushed = git(remote, {"show", "main:facts/topics/carts.md"});
  CHECK(pushed == read(real));
  CHECK(pushed == has{"Guests have no cart <!--"});

  run({"forget", "--topic", "carts"});
  CHECK(fs::is_symlink(carts));
  CHECK_FALSE(contains(read(real), "forty items"));
}

TEST_CASE_FIXTURE(hardship, "nothing is written through a link that came with a commit") {
  write(home / ".profile", "# mine\n");
  fs::create_symlink(home / ".profile", memory / "facts/topics/shell.md");
  git(memory, {"add", "-A"});
  git(memory, {"commit", "-qm", "Link"});
  CHECK(refusal({"remember", "Two", "--topic", "shell"}) == has{"git rm --cached"});
  CHECK(read(home / ".profile") == "# mine\n");
}

TEST_CASE_FIXTURE(hardship, "what a person has begun with git is left to them, and named") {
  run({"setup-remote", bare_remote()});
  diverge();
  std::string state;
  strings way_out;
  SUBCASE("a merge") {
    git_fails("merge other");
    state = "git merge --abort";
    way_out = {"merge", "--abort"};
  }
  SUBCASE("a rebase") {
    git_fails("rebase other");
    state = "git rebase --abort";
    way_out = {"rebase", "--abort"};
  }
  SUBCASE("a detached HEAD") {
    git(memory, {"switch", "-q", "--detach"});
    state = "git switch main";
    way_out = {"switch", "-q", "main"};
  }
  SUBCASE("a stash that did not apply") {
    git(memory, {"checkout", "other", "--", "facts"});
    git(memory, {"stash", "-q"});
    write(carts, replace_all(read(carts), "on main", "later"));
    git(memory, {"commit", "-qam", "Later"});
    git_fails("stash pop");
    state = "unresolved conflicts";
    way_out = {"reset", "-q", "--hard"};
  }
  const auto as_left = [&] {
    return head() + git(memory, {"status", "--porcelain"}) + read(carts);
  };
  const auto before = as_left();
  check_answers();
  CHECK(refusal({"remember", "Carts hold forty items", "--topic", "carts"}) == has{state});
  CHECK(refusal({"dream", "--force"}) == has{state});
  CHECK(refusal({"sync"}) == has{state});
  CHECK(use_tool("remember", {{"text", "The queue is NATS"}}) == has{state});
  CHECK(run({"doctor"}) == has{state});
  end_turn(pnpm_rule);
  const auto kept = remember("My sandbox is the blue one", {"--scope", "private"});
  CHECK(as_left() == before);

  git(memory, way_out);
  end_turn(pnpm_rule);
  CHECK(listed() == has{"pnpm"});
  CHECK(listed() == has{kept});
  check_sound();
}

TEST_CASE_FIXTURE(hardship,
                  "conflict markers in a file are named, hide no fact and are not pushed") {
  run({"setup-remote", bare_remote()});
  write(carts, read(carts) + "<<<<<<< HEAD\n- Ours\n=======\n- Theirs\n>>>>>>> other\n");
  remember("Carts hold forty items", {"--topic", "carts"});
  check_answers();
  CHECK(lines_of(listed()).size() == 4);
  CHECK(run({"doctor"}) == has{"git left a conflict here"});
  CHECK(refusal({"sync"}) == has{"git left a conflict in"});
}

TEST_CASE_FIXTURE(hardship, "the locks of a git that died are cleared") {
  const strings locks{"index.lock", "HEAD.lock", "refs/heads/main.lock"};
  for (const auto& lock : locks)
    write(memory / ".git" / lock, "");
  check_answers();
  remember("Carts hold forty items");
  CHECK(storage::list_files(memory / ".git", ".lock", storage::depth::recursive).empty());
  check_sound();
}

TEST_CASE_FIXTURE(hardship, "the lock of a running git stays, also for a write that is recovered") {
  const auto lock = memory / ".git/index.lock";
  write(memory / "CONVENTIONS.md", "Changed\n");
  const auto editor =
      format("core.editor=until [ -e {}/go ]; do sleep 0.05; done; echo Done >", root.string());
  std::jthread person{[&] { git(memory, {"-c", editor, "commit", "-qa"}); }};
  for (int tries = 0; tries < 1200 && !fs::exists(lock); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  write(memory / config::layout::journal / "plan.json", R"({"message":"umx: cut off","files":[]})");
  const auto meanwhile = call({"remember", "Carts hold forty items"});
  CHECK(meanwhile.err == has{"is at work in"});
  CHECK(fs::exists(lock));
  write(root / "go", "");
  person.join();
  CHECK(git(memory, {"log", "-1", "--format=%s"}) == "Done\n");
  remember("Carts hold forty items");
  check_sound();
}

TEST_CASE_FIXTURE(hardship, "a store of a newer format is refused at every door, and untouched") {
  run({"setup-remote", bare_remote()});
  auto refused = memory;
  SUBCASE("the project's") {
    write(memory / config::layout::schema_version, "3\n");
  }
  SUBCASE("the user's, and with it the whole home") {
    refused = umx;
    write(umx / "user" / config::layout::schema_version, "\xEF\xBB\xBF 99999999999\r\n");
  }
  write(carts, "A format of the future\n");
  const auto before = files_in(refused);
  for (const auto* line : {"remember Two",
                           "remember Two --scope private",
                           "search carts",
                           "inject",
                           "view --list",
                           "status",
                           "query carts",
                           "dream --force",
                           "dream --all --force",
                           "capture",
                           "import",
                           "collect --tool chat",
                           "handover write Next",
                           "diary append Today",
                           "secret set key value",
                           "ingest log",
                           "rebuild-index",
                           "migrate",
                           "init-project",
                           "sync",
                           "forget --topic carts"}) {
    const auto words = split(line);
    CHECK(refusal({words.begin(), words.end()}) == has{"upgrade gitmem"});
  }
  CHECK(use_tool("search_memory", {{"query", "carts"}}) == has{"upgrade gitmem"});
  CHECK(use_tool("remember", {{"text", "Two"}}) == has{"upgrade gitmem"});
  for (const auto* event : {"session-start", "user-prompt-submit", "stop", "session-end"})
    CHECK(hook(event, {{"prompt", "when do carts expire?"}}) == "");
  CHECK(run({"doctor", "--fix"}) == has{"a newer gitmem wrote"});
  CHECK((files_in(refused) == before));
}

TEST_CASE_FIXTURE(hardship, "work on all projects passes by one of a newer format") {
  run({"setup-remote", bare_remote()});
  const auto blog = add_project("blog");
  run({"remember", "Posts expire never"}, "", blog);
  write(memory / config::layout::schema_version, "3\n");
  const auto before = files_in(memory);
  const auto found = call({"search", "--all-projects", "expire"}, "", blog);
  CHECK(found.out == has{"Posts"});
  CHECK(found.err == has{"upgrade gitmem"});
  const auto synced = call({"sync", "--all"}, "", blog);
  CHECK(synced.out + synced.err == has{"upgrade gitmem"});
  for (const auto& command : {strings{"projects"}, strings{"audit", "--cross-project"},
                              strings{"remember", "Posts have tags"}})
    run(command, "", blog);
  CHECK((files_in(memory) == before));
}

}  // namespace
}  // namespace gitmem::test
