#include "storage/os/files.hpp"
#include "tests/support/coder.hpp"

namespace gitmem::test {
namespace {

void write_script(const fs::path& file, std::string_view text) {
  write(file, text);
  fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
}

TEST_CASE_FIXTURE(coder, "the log is read once, and --count and --force say how much") {
  for (const auto* thing : {"carts", "coupons", "invoices"})
    commit(format("feat: add {}", thing), {{format("{}.py", thing), "x = 1\n"}});
  CHECK(run_json({"ingest", "log", "--count", "2"})["ingested"].integer() == 2);
  CHECK(column({"features"}, "name") == "invoices\ncoupons");
  CHECK(run_json({"ingest", "log"})["ingested"].integer() == 2);
  CHECK(run_json({"ingest", "log"})["ingested"].integer() == 0);
  CHECK(run({"ingest", "log", "--if-stale"}) == has{"up to date"});
  CHECK(run({"ingest", "log", "--quiet"}).empty());
  CHECK(run_json({"ingest", "log", "--force"})["ingested"].integer() == 4);
  write(memory / "local/history.sqlite", "no database");
  CHECK(column({"features"}, "name") == "invoices\ncoupons\ncarts");
}

TEST_CASE_FIXTURE(coder, "the filter says why it skips, and what it skips is still found last") {
  write(project / ".gitmem.yaml",
        "noise_keywords: ['^BOT:']\r\ngit:\r\n  exclude_patterns: ['*.snap']\r\n  auto_hook: "
        "true\r\n");
  commit("Price parcels by weight", {{"a.py", "1"}});
  git(project, {"checkout", "-qb", "side"});
  commit("BOT: refresh parcels", {{"b.py", "1"}});
  git(project, {"checkout", "-q", "main"});
  commit("New pictures", {{"ui/a.snap", "1"}});
  commit("Pin everything", {{"web/yarn.lock", "1"}, {"dist/a.js", "1"}});
  git(project, {"merge", "-q", "--no-ff", "side", "-m", "Bring it in"});
  const auto typo = commit("Fix typo in parcels", {{"a.py", "2"}});
  const auto report = run_json({"ingest", "log"});
  for (const auto* reason :
       {"a merge commit", "^BOT:", "*.snap", "generated files and lockfiles", "a typo commit"})
    CHECK(report["skips"].dump() == has{reason});
  CHECK(report["warnings"].dump() == has{"'auto_hook' is ignored"});
  CHECK(run_json({"doctor"})["git"]["last_skip"]["hash"].text() == typo);
  CHECK(column({"query", "parcels"}, "text").starts_with("Price parcels by weight\n"));
  CHECK(column({"query", "parcels"}, "remark") == has{"skipped: a typo commit"});

  CHECK(run({"ingest", "commit"}) == has{"a typo commit"});
  CHECK(run({"ingest", "commit", "--force"}) == has{"is ingested."});
  run({"config", "set", "git.skip_merge_commits", "false"});
  run({"ingest", "log"});
  CHECK(ingested() == 4);
}

TEST_CASE_FIXTURE(coder, "what is wrong in the team's file is said and left out") {
  commit("BOT: refresh parcels", {{"b.py", "1"}});
  commit("Price parcels", {{"a.py", "1\n"}});
  write(project / ".gitmem.yaml", "noise_keywords: ['(bad', '^BOT:']\nskip_merge_commits: maybe\n");
  CHECK(column({"query", "parcels"}, "remark") == has{"noise_keywords (^BOT:)"});
  for (const auto& command : std::vector<strings>{
           {"query", "parcels"}, {"blame", "a.py:1"}, {"codemap"}, {"ingest", "log"}}) {
    const auto said = call(command).err;
    CHECK(said == has{".gitmem.yaml: noise_keywords must be"});
    CHECK(said == has{"skip_merge_commits must be"});
    CHECK_FALSE(run(command).empty());
  }
  CHECK(call({"doctor"}).out == has{"'(bad'"});
  const std::string request =
      R"({"id":1,"method":"tools/call","params":{"name":"query","arguments":{"query":"parcels"}}})";
  for (const auto* broken : {"src_dirs: [app\n", "- a list\n"}) {
    write(project / ".gitmem.yaml", broken);
    const auto reply = run({"mcp"}, request);
    CHECK(reply == has{"Price parcels"});
    CHECK(reply == has{".gitmem.yaml is ignored"});
  }
}

TEST_CASE_FIXTURE(coder, "amends, rebases and squashes make no doubles, and facts follow them") {
  git(project, {"checkout", "-qb", "topic"});
  commit("feat: add gift wrap", {{"wrap.py", "1"}});
  run({"ingest", "log"});
  const auto id = remember("Paper is billed apart", {"--commit", "HEAD"});
  const auto linked = [&] {
    return run_json({"view", id})["commits"].items().at(0)["hash"].text();
  };
  const auto amended = commit("feat: add gift wrapping", {}, {"--amend"});
  CHECK(column({"features"}, "name") == "gift wrapping");
  CHECK(linked() == amended);

  git(project, {"checkout", "-q", "main"});
  commit("Tidy up", {{"other.py", "1"}});
  CHECK(column({"features"}, "status") == "planned");
  git(project, {"branch", "backup", "topic"});
  git(project, {"rebase", "-q", "main", "topic"});
  commit("feat: add gift notes", {{"wrap.py", "2"}});
  CHECK(column({"features"}, "name") == "gift notes\ngift wrapping");

  git(project, {"branch", "-D", "backup"});
  git(project, {"checkout", "-q", "main"});
  git(project, {"merge", "-q", "--squash", "topic"});
  const auto squash = commit("feat: add gifts", {});
  CHECK(column({"features"}, "name") == "gifts");
  git(project, {"branch", "-D", "topic"});
  CHECK(column({"features"}, "name") == "gifts");
  CHECK(linked() == squash);
}

TEST_CASE_FIXTURE(coder, "a revert retires its feature and is said, until it is reverted in turn") {
  commit("feat: cache prices in Redis", {{"cache.py", "1"}});
  git(project, {"revert", "--no-edit", "HEAD"});
  run({"ingest", "log"});
  CHECK(column({"features", "--status", "deprecated"}, "why") == has{"tried and undone"});
  CHECK(hook("user-prompt-submit", {{"prompt", "let's cache the prices in Redis"}}) ==
        has{"Tried and undone"});
  git(project, {"revert", "--no-edit", "HEAD"});
  CHECK(column({"features"}, "status") == "active");
  CHECK(run_json({"anti-patterns"}).items().empty());
  git(project, {"revert", "--no-edit", "HEAD"});
  CHECK(run_json({"anti-patterns"}).items().size() == 1);
}

TEST_CASE_FIXTURE(coder, "reverting a merge retires the features that it brought") {
  git(project, {"checkout", "-qb", "topic"});
  commit("feat: coupons", {{"app.py", "1"}});
  commit("Address the review", {{"app.py", "2"}});
  git(project, {"checkout", "-q", "main"});
  commit("feat: invoices", {{"invoice.py", "1"}});
  git(project, {"merge", "-q", "--no-ff", "topic", "-m", "Merge pull request #4\n\nSpring sale"});
  git(project, {"revert", "--no-edit", "-m1", "HEAD"});
  SUBCASE("by its hash") {}
  SUBCASE("by its title") {
    commit("Revert \"Spring sale\"", {}, {"--amend"});
  }
  SUBCASE("by its code alone") {
    commit("Back out the sale", {}, {"--amend"});
  }
  CHECK(column({"features", "--status", "active"}, "name") == "invoices");
  const auto traps = run_json({"anti-patterns"}).items();
  REQUIRE(traps.size() == 1);
  CHECK(traps[0].dump() == has{"coupons"});
  git(project, {"revert", "--no-edit", "HEAD"});
  CHECK(run_json({"features", "--status", "active"}).items().size() == 2);
  CHECK(run_json({"anti-patterns"}).items().empty());
}

TEST_CASE_FIXTURE(coder, "a revert is remembered once it is merged, and until it is abandoned") {
  commit("feat: cache prices in Redis", {{"cache.py", "1"}}, {"--date=2020-01-01T10:00:00Z"});
  const auto behind = root / "behind";
  git(root, {"clone", "-q", project, behind});
  git(project, {"remote", "add", "origin", "https://example.org/team/shop.git"});
  git(behind, {"remote", "set-url", "origin", "https://example.org/team/shop.git"});
  git(project, {"checkout", "-qb", "undo"});
  git(project, {"revert", "--no-edit", "HEAD"});
  git(project, {"checkout", "-q", "main"});
  CHECK(run_json({"anti-patterns"}).items().empty());
  git(project, {"merge", "-q", "--ff-only", "undo"});
  git(project, {"branch", "-qD", "undo"});
  CHECK(run_json({"anti-patterns"}).items().size() == 1);

  CHECK(run({"anti-patterns"}, "", behind) == has{"Tried and undone"});
  CHECK(run_json({"anti-patterns"}).items().size() == 1);
  git(project, {"reset", "-q", "--hard", "HEAD~"});
  CHECK(run_json({"anti-patterns"}).items().empty());
}

TEST_CASE_FIXTURE(coder, "a revert that was made in its target's second can be abandoned too") {
  for (const auto* variable : {"GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"})
    env.variables[variable] = "2020-01-01T10:00:00Z";
  env.variables["UMX_NOW"] = "2020-01-02T10:00:00Z";
  commit("feat: cache prices in Redis", {{"cache.py", "1"}});
  git(project, {"revert", "--no-edit", "HEAD"});
  CHECK(run_json({"anti-patterns"}).items().size() == 1);
  git(project, {"reset", "-q", "--hard", "HEAD~"});
  CHECK(run_json({"anti-patterns"}).items().empty());
}

TEST_CASE_FIXTURE(coder, "an old revert is no anti-pattern, and is still found") {
  for (const auto* variable : {"GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"})
    env.variables[variable] = "2020-01-01T10:00:00Z";
  commit("feat: cache prices in Redis", {{"cache.py", "1"}});
  git(project, {"revert", "--no-edit", "HEAD"});
  CHECK(run_json({"anti-patterns"}).items().empty());
  CHECK(run({"query", "did we try Redis?"}) == has{"cache prices in Redis"});
}

TEST_CASE_FIXTURE(coder, "a read-only server's query writes nothing, and says what it lacks") {
  commit("feat: cache prices in Redis", {{"cache.py", "1"}});
  run({"ingest", "log"});
  git(project, {"revert", "--no-edit", "HEAD"});
  const std::string request =
      R"({"id":1,"method":"tools/call","params":{"name":"query","arguments":{"query":"redis"}}})";
  const auto reply = run({"mcp", "--read-only"}, request);
  CHECK(reply == has{"cache prices in Redis"});
  CHECK(reply == has{"not ingested yet"});
  CHECK(run_json({"status"})["anti_pattern_count"].integer() == 0);
  CHECK(run({"mcp"}, request) == has{"Tried and undone"});
}

TEST_CASE_FIXTURE(coder, "an edit that was thrown away does not stay a file's purpose") {
  commit("Add carts", {{"cart.py", "# Holds items.\n"}});
  write(project / "cart.py", "# An experiment.\n");
  run({"ingest", "log"});
  git(project, {"checkout", "-q", "cart.py"});
  run({"ingest", "log"});
  CHECK(column({"files"}, "purpose") == "Holds items.");
}

TEST_CASE_FIXTURE(coder,
                  "a feature is deprecated by its name or with its code, but not by a move") {
  commit("Add the CSV export", {{"app.py", "1"}});
  commit("Add fax orders", {{"fax.py", "fax"}});
  commit("Add wish lists", {{"wish.py", "wish"}});
  commit("Remove CSV export", {{"app.py", "2"}});
  commit("Clean up", {{"fax.py", ""}, {"wish.py", ""}, {"lists/wishes.py", "wish"}});
  CHECK(column({"features", "--status", "active"}, "name") == "wish lists");
}

TEST_CASE_FIXTURE(coder, "shallow, partial, sparse and SHA-256 repositories are read") {
  commit("Add carts", {{"app/cart.py", "# Holds items.\n"}});
  commit("Add labels", {{"ship/label.py", "# Prints labels.\n"}});
  git(project, {"config", "uploadpack.allowFilter", "true"});
  const auto origin = "file://" + project.string();
  for (const std::string flag :
       {"--depth=1", "--filter=blob:none", "--filter=tree:0", "--sparse"}) {
    INFO(flag);
    fs::remove_all(umx);
    const auto clone = root / "clone";
    fs::remove_all(clone);
    git(root, {"clone", "-q", flag, origin, clone});
    CHECK(run({"features"}, "", clone) == has{"labels"});
    CHECK(run({"file-for", "label"}, "", clone) == has{"ship/label.py"});
    CHECK(run({"show"}, "", clone) == has{"Add labels"});
    CHECK(run({"blame", "ship/label.py"}, "", clone) == has{"Add labels"});
  }
  project = root / "code/wide";
  git(root, {"init", "-q", "--object-format=sha256", project});
  CHECK(run({"ingest", "log"}) == has{"no commits yet"});
  const auto hash = commit("Add labels", {{"label.py", "x\n"}});
  CHECK(column({"features"}, "commit") == hash);
  CHECK(run_json({"blame", "label.py:1"})["commit"]["hash"].text() == hash);
  fs::remove_all(project / ".git");
  CHECK(call({"ingest", "log"}).err == has{"is not a git repository"});
}

TEST_CASE_FIXTURE(coder, "no secret of a message, a comment or a diff is stored or shown") {
  const auto secret = "ghp_" + std::string{"Zk3pQ9vLr8Tn2XwYb5Hc7Jd4Mf6Gs1AeU0oi"};
  commit(format("Add a client for {} at ACME-12345678", secret),
         {{"a.py", format("# Uses {}\n", secret)}});
  CHECK(run({"show"}) == has{"+# Uses [REDACTED:"});
  CHECK_FALSE(contains(run({"show"}) + run({"blame", "a.py:1"}) + run({"onboarding"}), secret));
  CHECK_FALSE(holds(secret));
  run({"config", "set", "git.max_diff_size", "20"});
  CHECK(run_json({"show"})["diff"].text().size() == 20);
}

TEST_CASE_FIXTURE(coder, "a file of credentials is named, and its content never read") {
  run({"config", "set", "git.file_extensions", "py,env"});
  commit("Add settings", {{"deploy", "a file\n"}});
  fs::remove(project / "deploy");
  write_script(project / ".envrc", "# Log in with correcthorse\n");
  const std::string content = "# Was correcthorse\nSESSION=correcthorse\n";
  commit("Set up", {{".env", content},
                    {"deploy/Prod.ENV", content},
                    {"web/.npmrc", content},
                    {"tls/site.key", content},
                    {"env.py", "plain = 1\n"}});
  const auto detail = run_json({"show"});
  CHECK(detail["withheld"].items().size() == 5);
  CHECK(detail["diff"].text() == has{"+plain = 1"});
  CHECK(run({"show"}) == has{".env +2 -0 (credentials, not shown)"});
  CHECK_FALSE(contains(detail.dump() + run({"blame", ".env:2"}) + run({"files"}) +
                           run({"onboarding"}) + run({"codemap"}),
                       "correcthorse"));
  commit("Move it", {{".env", ""}, {"old.txt", content}});
  CHECK(run_json({"blame", "old.txt:2"})["text_is_withheld"].dump() == "true");
  CHECK_FALSE(holds("correcthorse"));
}

TEST_CASE_FIXTURE(coder, "the hook keeps the user's own, and works from a worktree") {
  const auto file = project / ".git/hooks/post-commit";
  const auto own = format("#!/bin/sh\necho ran >> {}/ran\nexit 0\n", root.string());
  write_script(file, own);
  git(project, {"worktree", "add", "-q", root / "tree"});
  run({"git-hook"}, "", root / "tree");
  CHECK(run({"git-hook"}) == has{"already"});
  git(root / "tree", {"commit", "-q", "--allow-empty", "-m", "Add carts"});
  CHECK(comes_to_have(2));
  CHECK(read(root / "ran") == "ran\n");
  CHECK(run_json({"doctor"})["git"]["hook"].text() == "installed");
  run({"git-hook-uninstall"});
  CHECK(read(file) == own);
}

TEST_CASE_FIXTURE(coder, "a hook that is no shell script is set aside, run, and put back") {
  git(project, {"config", "core.hooksPath", ".hooks"});
  write_script(project / "tools/note",
               format("#!/bin/sh\nbasename \"$0\" > {}/ran\n", root.string()));
  fs::create_directories(project / ".hooks");
  fs::create_symlink("../tools/note", project / ".hooks/post-commit");
  run({"git-hook"});
  run({"git-hook", "--force"});
  commit("Add carts", {});
  CHECK(comes_to_have(2));
  CHECK(read(root / "ran") == "post-commit\n");
  run({"git-hook-uninstall"});
  CHECK(fs::read_symlink(project / ".hooks/post-commit") == "../tools/note");
}

TEST_CASE_FIXTURE(coder, "a session's start and the daemon catch up, unless that is turned off") {
  run({"config", "set", "git.ingest_on_commit", "false"});
  CHECK(run({"ingest", "commit", "--auto"}) == has{"is off"});
  run({"config", "unset", "git.ingest_on_commit"});
  hook("session-start", {});
  CHECK(comes_to_have(1));
  CHECK_FALSE(fs::exists(project / ".git/hooks/post-commit"));
  settle();

  env.variables.erase("UMX_DAEMON");
  run({"daemon", "start"});
  commit("Add carts", {{"cart.py", "1"}});
  CHECK(comes_to_have(2));
  call({"daemon", "stop"});
  env.variables["UMX_DAEMON"] = "off";
  run({"config", "set", "git.auto_hook", "true"});
  hook("session-start", {});
  settle();
  CHECK(read(project / ".git/hooks/post-commit") == has{"ingest commit --auto"});
}

}  // namespace
}  // namespace gitmem::test
