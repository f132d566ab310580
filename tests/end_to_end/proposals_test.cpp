#include "pipeline/proposals/divert.hpp"
#include "storage/os/files.hpp"
#include "tests/support/reviewed.hpp"

namespace gitmem::test {

TEST_CASE_FIXTURE(reviewer, "a saved fact is told to nobody until its branch is approved") {
  const auto saved = call({"remember", "Deploys go through staging first"});
  const std::string id{trim(saved.out)};
  CHECK(saved.err == has{"gitmem review approve proposal/remember-" + lower(id)});
  CHECK(listed().empty());
  CHECK_FALSE(contains(run({"inject", "--prompt", "how do deploys go"}), "staging"));
  CHECK_FALSE(contains(git(memory, {"log", "-p", "main"}), "staging"));
  CHECK(refused({"remember", "Deploys go through staging first"}) == has{"waits for review"});
  CHECK(run({"review", "show", id}) == has{"Deploys go through staging first"});
  CHECK(refused({"review", "approve", id, "--head-sha", "0000000"}) == has{"has moved on"});

  git(memory, {"config", "user.name", "Reviewer"});
  run({"review", "approve", id});
  CHECK(stored("staging").from.approved_by == "Reviewer");
  CHECK(read(memory / "meta/MEMORY.md") == has{"staging"});
  CHECK(proposals().empty());
  CHECK(git(memory, {"branch", "--list", "proposal/*"}).empty());
  CHECK(git(memory, {"status", "--porcelain"}).empty());

  run({"forget", id});
  CHECK(listed() == has{"staging"});
  CHECK(refused({"forget", "--governed", "--topic", "general"}) == has{"waits for review"});
  approve_the_one();
  CHECK(listed().empty());
  run({"rollback", "--pr", "forget"});
  approve_the_one();
  CHECK(listed() == has{"staging"});
}

TEST_CASE_FIXTURE(reviewer, "a private fact whose promotion is rejected can be restored") {
  const auto id = remember("The build farm is in Oslo", {"--scope", "private"});
  run({"promote", id, "--to", "project"});
  run({"review", "reject", only_branch()});
  run({"restore", id});
  CHECK(read(memory / "local/private/general.md") == has{"The build farm is in Oslo"});
}

TEST_CASE_FIXTURE(reviewer, "private facts need no review, and agents cannot give one") {
  remember("My editor is kakoune", {"--scope", "private"});
  CHECK(listed() == has{"kakoune"});
  CHECK(proposals().empty());

  CHECK(run({"mcp"}, R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"remember",)"
                     R"("arguments":{"text":"The cache is flushed nightly"}}})"
                     "\n") == has{"Proposed on the branch"});
  const auto branch = only_branch();
  become_agent();
  CHECK(refused({"review", "approve", branch}) == has{"only a person"});
  CHECK(refused({"config", "set", "dream.mode", "local"}) == has{"only a person"});
  CHECK(refused({"dream", "--mode", "local"}) == has{"only a person"});
  env.variables.erase("CLAUDE_CODE_CHILD_SESSION");
  run({"review", "reject", branch});
  become_agent();
  CHECK(refused({"remember", "The cache is flushed nightly"}) == has{"has rejected"});
}

TEST_CASE_FIXTURE(reviewer, "dreams add to one proposal, and leave out what was rejected") {
  say("one", pnpm_said);
  const auto first = dream()["pr_proposal"];
  CHECK(first["title"].text() == has{"[dream/l1] 1 added"});
  CHECK(first["changes"].items().at(0)["quotation"].text() == pnpm_said);
  CHECK_FALSE(contains(git(memory, {"grep", "-l", "pnpm", "main"}), "meta/"));

  fs::remove(memory / "local/dreamed.tsv");
  const auto again = dream();
  CHECK(again["added"].integer() == 0);
  CHECK(again["pr_proposal"]["head_sha"].text() == first["head_sha"].text());

  say("two", tabs_said);
  const auto second = dream()["pr_proposal"];
  CHECK(second["branch"].text() == first["branch"].text());
  CHECK(second["changes"].items().size() == 2);

  run({"review", "reject", "dream", "--fact", first["changes"].items().at(0)["fact_id"].text()});
  approve_the_one();
  CHECK(stored("tabs").strength == strength::supported);
  say("three", pnpm_said);
  fs::remove(memory / "local/dreamed.tsv");
  CHECK(dream()["added"].integer() == 0);
  CHECK(proposals().empty());
  CHECK_FALSE(contains(listed(), "pnpm"));
}

TEST_CASE_FIXTURE(reviewer, "a later value replaces a proposed one, and then an approved one") {
  say("one", "Remember that the staging database runs on port 5433.", 3);
  dream();
  say("two", "Remember that the staging database runs on port 5434.", 2);
  dream();
  approve_the_one();
  CHECK(lines_of(listed()).size() == 1);

  say("three", "Remember that the staging database runs on port 5435.");
  const auto change = dream()["pr_proposal"]["changes"].items().at(0);
  CHECK(change["change"].text() == "replaced");
  CHECK(change["detail"].text() == has{"5434"});
  CHECK(listed() == has{"5434"});
  const auto replacement = only_branch();
  approve_the_one();
  CHECK(listed() == has{"5435"});
  run({"rollback", "--pr", replacement});
  approve_the_one();
  CHECK(listed() == has{"5434"});
  CHECK(lines_of(listed()).size() == 1);
}

TEST_CASE_FIXTURE(reviewer, "a person's edit of a file becomes a proposal, with its prose") {
  remember("Staging is on port 5433", {"--topic", "db"});
  approve_the_one();
  const auto file = memory / "facts/topics/db.md";
  const auto approved = read(file);
  const auto token = "ghp_" + std::string{"a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"};
  write(file, replace_all(approved, "port 5433", "port 5434") + "\r\nAsk the platform team.\r\n" +
                  "- The bot logs in with " + token + "\r\n");
  dream();
  CHECK(read(file) == approved);
  CHECK(only_branch() == has{"by-hand"});
  approve_the_one();
  CHECK(read(file) == has{"Ask the platform team."});
  CHECK(listed() == has{"5434"});
  CHECK_FALSE(contains(listed(), "5433"));
  CHECK_FALSE(contains(git(memory, {"log", "--all", "-p"}), token));
}

TEST_CASE_FIXTURE(reviewer, "a purged session's facts leave the proposal, and the others stay") {
  say("first", pnpm_said);
  say("second", tabs_said);
  dream();
  run({"purge", "--session", "first"});
  approve_the_one();
  CHECK(listed() == has{"tabs"});
  CHECK_FALSE(holds("always use pnpm"));
}

TEST_CASE_FIXTURE(reviewer, "reading the sessions again proposes what memory lacks") {
  run({"config", "set", "dream.mode", "local"});
  say("one", pnpm_said);
  CHECK(run_json({"audit", "--rederive"})["correction_pr"].is_null());
  run({"config", "set", "dream.mode", "hybrid"});
  const auto correction = run_json({"audit", "--rederive"})["correction_pr"];
  CHECK(correction["title"].text() == has{"[audit/rederive] 1 added"});
  CHECK(run_json({"audit", "--rederive"})["correction_pr"]["head_sha"].text() ==
        correction["head_sha"].text());
  approve_the_one();
  CHECK(listed() == has{"pnpm"});
}

TEST_CASE_FIXTURE(reviewer, "proposals travel as plain branches of any remote") {
  const auto remote = root / "shared.git";
  git(root, {"init", "-q", "--bare", "-b", "main", remote});
  run({"setup-remote", remote});
  fs::rename(remote, root / "away");
  CHECK(call({"remember", "Tags are signed"}).err == has{"is not sent"});
  fs::rename(root / "away", remote);
  run({"sync"});
  CHECK(git(remote, {"branch"}) == has{"proposal/remember-"});

  const reviewer colleague;
  colleague.run({"setup-remote", remote});
  colleague.approve_the_one();
  CHECK(colleague.listed() == has{"Tags are signed"});
  CHECK(trim(git(remote, {"branch"})) == "* main");
  run({"sync"});
  CHECK(listed() == has{"Tags are signed"});
  CHECK(proposals().empty());
}

TEST_CASE_FIXTURE(reviewer, "what was proposed before the repo had a remote is sent there") {
  remember("Tags are signed");
  say("one", pnpm_said);
  dream();
  const auto remote = root / "shared.git";
  git(root, {"init", "-q", "--bare", "-b", "main", remote});
  run({"config", "set", "sync.sessions", "keep"});
  run({"setup-remote", remote});
  CHECK(lines_of(git(remote, {"branch"})).size() == 3);
  run({"review", "approve", "remember"});
  approve_the_one();
  CHECK(lines_of(listed()).size() == 2);
  CHECK(proposals().empty());
}

TEST_CASE_FIXTURE(reviewer, "syncing all projects sends the proposals of each") {
  const auto remote = root / "shared.git";
  git(root, {"init", "-q", "--bare", "-b", "main", remote});
  run({"setup-remote", remote});
  fs::rename(remote, root / "away");
  remember("Tags are signed");
  fs::rename(root / "away", remote);
  CHECK(call({"sync", "--all"}, "", add_project("api")).err == has{"shop: Proposed"});
  CHECK(git(remote, {"branch"}) == has{"proposal/remember-"});
}

TEST_CASE_FIXTURE(reviewer, "no proposal takes a private fact or a stored secret to the remote") {
  const auto remote = root / "shared.git";
  git(root, {"init", "-q", "--bare", "-b", "main", remote});
  run({"setup-remote", remote});
  run({"secret", "set", "staging"}, "correcthorse\n");
  remember("My salary is modest", {"--scope", "private"});
  say("one", "Remember that the smoke tests sign in as correcthorse on staging.");
  say("two", pnpm_said);
  CHECK(dream()["pr_proposal"]["changes"].items().size() == 1);
  CHECK(call({"remember", "Mind that my salary is modest"}).err == has{"a private fact"});
  CHECK(refused({"review", "approve", "remember"}) == has{"a private fact"});
  run({"review", "reject", "remember"});

  const auto sent = git(remote, {"log", "--all", "-p"});
  CHECK(sent == has{"pnpm"});
  CHECK_FALSE(contains(sent, "correcthorse"));
  CHECK_FALSE(contains(sent, "salary"));

  run({"promote", remember("The build farm is in Oslo", {"--scope", "private"}), "--to",
       "project"});
  CHECK(git(remote, {"log", "--all", "-p"}) == has{"Oslo"});
}

TEST_CASE_FIXTURE(dreamer, "remote mode leaves dreams only to a workflow that does them") {
  run({"config", "set", "dream.mode", "remote"});
  CHECK(call({"init-actions", "--dir", memory}).err == has{"do nothing until"});
  CHECK(call({"init-actions"}).err == has{"is no memory repo"});
  const auto note_dream = [&](int age_days) {
    write(
        memory / "meta/processing.jsonl",
        json::object({{"event", "workflow_dreamed"}, {"ts", iso_time(days_ago(age_days))}}).dump() +
            '\n');
  };
  CHECK_FALSE(proposals::leaves_dreams_to_actions(where()));
  CHECK(run_json({"health", "--governance"})["flags"].dump() == has{"GITMEM_IMAGE"});
  note_dream(4);
  CHECK_FALSE(proposals::leaves_dreams_to_actions(where()));
  note_dream(1);
  CHECK_FALSE(proposals::leaves_dreams_to_actions(where()));
  run({"config", "set", "sync.sessions", "share"});
  CHECK(proposals::leaves_dreams_to_actions(where()));
  run({"config", "set", "sync.sessions", "keep"});
  CHECK_FALSE(proposals::leaves_dreams_to_actions(where()));
}

TEST_CASE_FIXTURE(dreamer, "a hypothesis is dropped without its sessions, kept, or proposed") {
  const auto old = remember("Tags are signed");
  run({"hypothesis", "start", "Use pnpm?"});
  CHECK(call({"hypothesis", "start", "another"}).exit_code == 1);
  say("one", pnpm_said);
  dream();
  run({"forget", old});
  CHECK(listed() == has{"pnpm"});
  CHECK(run_json({"hypothesis", "show"})["changes"].items().size() == 2);
  run({"hypothesis", "drop"});
  CHECK(trim(git(memory, {"branch"})) == "* main");
  CHECK(git(memory, {"ls-files", "sessions"}) == has{"one"});
  fs::remove(memory / "local/dreamed.tsv");
  dream();
  CHECK(listed() == has{"signed"});
  CHECK_FALSE(contains(listed(), "pnpm"));

  run({"hypothesis", "start", "second"});
  remember("Builds are reproducible");
  run({"hypothesis", "keep"});
  CHECK(git(memory, {"grep", "reproducible", "main"}) == has{"facts/"});

  run({"config", "set", "dream.mode", "hybrid"});
  run({"hypothesis", "start", "third"});
  remember("Fridays are for clean-ups");
  CHECK(listed() == has{"Fridays"});
  run({"hypothesis", "keep"});
  CHECK_FALSE(contains(listed(), "Fridays"));
  CHECK(run({"review", "show", "hypothesis-third"}) == has{"Fridays"});
}

TEST_CASE_FIXTURE(sandbox, "L2's rules pass their built-in cases") {
  CHECK(run_json({"eval", "l2-review", "--min-pass-rate", "1"})["status"].text() == "ok");
  write(root / "cases.json", R"([{"id": "x", "expected_action": "reject", "new_facts": )"
                             R"([{"text": "Tags are signed", "topic": "release"}]}])");
  CHECK(call({"eval", "l2-review", "--cases", root / "cases.json"}).exit_code == 1);
}

}  // namespace gitmem::test
