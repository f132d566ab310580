#include <future>

#include "storage/github/pulls.hpp"
#include "tests/support/reviewed.hpp"
#include "tests/support/scripted_server.hpp"

namespace gitmem::test {

TEST_CASE_FIXTURE(hosted, "the whole way: from a session to a second machine, and back") {
  dreamer second;
  hub.log_in(second, "colleague");
  second.run({"setup-remote", "https://github.com/acme/shop.git"});
  const auto said_there = [&] {
    second.run({"sync"});
    return second.run(
        {"hooks", "claude-code", "session-start"},
        json::object({{"session_id", iso_time(now())}, {"cwd", second.project.string()}}).dump());
  };

  say("one", pnpm_said);
  CHECK(dream()["pr_proposal"]["number"].integer() == 1);
  run({"sync"});
  const auto body = pull(1)["body"].text();
  CHECK(body == has{std::string{"> "} + pnpm_said});
  CHECK(body == has{"<!-- umx:fact-delta:start -->\n```json"});
  CHECK(labels(1) == has{"state: extraction"});
  second.run({"sync"});
  second.dream();
  CHECK(second.listed().empty());
  CHECK(proposals().size() == 1);

  const auto waiting = l2(1, {"--head-sha", pull(1)["head"]["sha"].text()});
  CHECK(waiting["action"].text() == "approve");
  CHECK(waiting["status"].text() == "blocked");
  CHECK(facts_on("main").empty());
  label_approved(1);
  CHECK(l2(1)["state"].text() == "merged");

  CHECK(said_there() == has{"use pnpm"});
  const auto learned = second.stored("pnpm");
  CHECK(learned.from.pull_request == "1");
  CHECK(learned.from.approval_tier == "l2-auto");
  CHECK(learned.strength == strength::supported);

  second.run({"rollback", "--pr", "1"});
  CHECK(pull(2)["head"]["ref"].text() == "proposal/rollback-pr-1");
  CHECK(l2(2)["action"].text() == "escalate");
  CHECK(labels(2) == has{"human-review"});
  run({"review", "approve", "2"});
  CHECK(listed().empty());
  second.run({"sync"});
  CHECK(second.listed().empty());
  CHECK(run_json({"health", "--governance"})["ok"].boolean() == true);
}

struct newly_hosted : hosted {
  newly_hosted() : hosted{false} {}
};

TEST_CASE_FIXTURE(newly_hosted, "set-up makes private repositories, and spares those of code") {
  CHECK(hub.get("repos/acme/shop")["private"].boolean() == true);
  CHECK(must(hub.api().list("repos/acme/shop/labels")).size() == 18);
  CHECK(hub.get("repos/acme/shop/branches/main/protection")["allow_force_pushes"].boolean() ==
        false);
  CHECK(git(hub.bare("acme/shop"), {"ls-tree", "-r", "main"}) == has{"main-guard.yml"});

  hub.script("GET", "/repos/maintainer/umx-user/branches/main/protection",
             json::object({{"message", "Upgrade to GitHub Pro or make this repository public"}}),
             403);
  const auto begun = call({"init", "--owner", "maintainer", "--mode", "hybrid"});
  CHECK(trim(begun.out) == umx.string());
  CHECK(begun.err == has{"main is not protected"});
  CHECK(git(hub.bare("maintainer/umx-user"), {"ls-tree", "-r", "main"}) == has{"l2-review.yml"});

  project = add_project("api");
  git(project, {"remote", "add", "origin", "git@github.com:maintainer/api.git"});
  CHECK(refused({"setup-remote"}) == has{"--name api-memory"});
  hub.send("POST", "user/repos", json::object({{"name", "open"}}));
  CHECK(refused({"setup-remote", "--name", "open"}) == has{"is public"});
}

TEST_CASE_FIXTURE(hosted, "a pull request quotes neither private text nor sessions that are kept") {
  remember("My divorce is a mess", {"--scope", "private"});
  say("one", format("My divorce is a mess. {}", pnpm_said));
  say("two", format("I slept badly. {}", tabs_said));
  dream();
  const auto shared = pull(1)["body"].text();
  CHECK(shared == has{"I slept badly"});
  CHECK_FALSE(contains(shared, "divorce"));

  run({"config", "set", "sync.sessions", "keep"});
  say("three", "My knee hurts. Never commit generated files in this repo.");
  CHECK(dream()["pr_proposal"]["changes"].dump() == has{"My knee hurts"});
  const auto kept = pull(1)["body"].text();
  CHECK(kept == has{"generated files"});
  CHECK_FALSE(contains(kept, "knee"));
}

TEST_CASE_FIXTURE(hosted, "an approval holds for one head, and an override leaves its trace") {
  say("one", pnpm_said);
  const auto first = dream()["pr_proposal"]["head_sha"].text();
  label_approved(1);
  say("two", tabs_said);
  CHECK(dream()["pr_proposal"]["number"].integer() == 1);
  CHECK_FALSE(contains(labels(1), "approved"));
  CHECK(refused({"dream", "--tier", "l2", "--pr", "1", "--head-sha", first}) == has{"moved on"});
  CHECK(call({"dream", "--tier", "l2", "--pr", "1", "--force"}).exit_code == 2);

  CHECK(l2(1, {"--force", "--force-reason", "the release is today"})["state"].text() == "merged");
  CHECK(comments(1) == has{"<!-- umx:approval-override -->"});
  CHECK(git(hub.bare("acme/shop"), {"show", "main:meta/processing.jsonl"}) ==
        has{"approval_override_used"});
  CHECK(lines_of(listed()).size() == 2);
}

TEST_CASE_FIXTURE(hosted, "what is closed on GitHub, or breaks the conventions, does not return") {
  say("one", tabs_said);
  dream();
  hub.send("PATCH", "repos/acme/shop/pulls/1", json::object({{"state", "closed"}}));
  write(memory / "CONVENTIONS.md", "## Fact phrasing\n- at most 70 characters\n");
  run({"sync"});
  say("two", tabs_said);
  say("three", pnpm_said);
  say("four",
      "Never run the database migrations against production from a laptop, always go "
      "through the release pipeline.");
  CHECK(dream()["pr_proposal"]["changes"].items().size() == 2);

  const auto review = l2(2);
  CHECK(review["action"].text() == "reject");
  CHECK(review["violations"].dump() == has{"CONVENTIONS.md allows 70"});
  CHECK(pull(2)["state"].text() == "closed");
  const auto rest = facts_on(pull(3)["head"]["ref"].text());
  CHECK(rest == has{"pnpm"});
  CHECK(lines_of(rest).size() == 1);
}

TEST_CASE_FIXTURE(hosted, "a model reviews beside the rules, and a fact's text stays text") {
  const scripted_server model{R"(Sure: {"action": "Approve", "reason": "it is borne out"})"};
  run({"config", "set", "providers.anthropic.api_base", model.url()});
  env.variables["ANTHROPIC_API_KEY"] = "key";
  const auto id =
      remember("Ask @ops about #12 ``` <!-- umx:fact-delta:end --> [x](http://a.example)");
  const auto body = pull(1)["body"].text();
  CHECK(body == has{R"(@&#8203;ops about \#&#8203;12 \`\`\`)"});
  CHECK(body.find("<!-- umx:fact-delta:end") == body.rfind("<!-- umx:fact-delta:end"));

  CHECK(l2(1, {"--provider", "anthropic"})["reviewed_by"].text() == has{"anthropic"});
  CHECK(model.heard().at(0).body == has{"Ask @ops"});
  run({"review", "approve", "#1"});
  CHECK(stored("@ops").from.approved_by == "maintainer");
  run({"forget", "--governed", id});
  CHECK(l2(2, {"--provider", "anthropic"})["action"].text() == "escalate");
}

TEST_CASE_FIXTURE(dreamer, "a fact of three projects is pushed for review, with a pull request") {
  const github hub{*this};
  for (const std::string slug : {"site", "ledger", "shop"}) {
    if (slug != "shop")
      run({"init-project"}, "", add_project(slug));
    memory = umx / "projects" / slug;
    plant({.text = "Invoices are numbered by year.", .created = days_ago(10)});
  }
  const auto propose = [&](const char* how) {
    return call(
        {"propose", "--cross-project", "--proposal-key", "invoices are numbered by year", how});
  };
  CHECK(propose("--push").err == has{"setup-remote --user"});
  run({"init", "--owner", "maintainer", "--mode", "hybrid"});
  CHECK(propose("--push").exit_code == 0);
  CHECK(git(hub.bare("maintainer/umx-user"), {"branch"}) == has{"proposal/"});
  CHECK(hub.get("repos/maintainer/umx-user/pulls").items().empty());
  CHECK(propose("--open-pr").exit_code == 0);
  CHECK(hub.get("repos/maintainer/umx-user/pulls/1")["labels"].dump() == has{"impact:global"});
  run({"review", "approve", "1", "--user"});
  CHECK(git(umx / "user", {"grep", "Invoices", "main"}) == has{"facts/topics/"});
}

TEST_CASE_FIXTURE(hosted, "no trouble with GitHub loses a proposal") {
  const auto token = env.variables.extract("GH_TOKEN").mapped();
  CHECK(call({"remember", "Tags are signed"}).err == has{"gh auth login"});
  env.variables["GH_TOKEN"] = token;

  const auto path = env.variables["PATH"];
  fs::create_directories(root / "bin");
  fs::create_symlink("/usr/bin/git", root / "bin/git");
  env.variables["PATH"] = root / "bin";
  CHECK(call({"remember", "Builds are reproducible"}).err == has{"not installed"});
  env.variables["PATH"] = path;

  hub.script("GET", "/repos/acme/shop/pulls",
             json::object({{"message", "API rate limit exceeded"}}), 403,
             {{"X-RateLimit-Remaining", "0"}, {"X-RateLimit-Reset", "4102444800"}}, 1);
  CHECK(call({"remember", "Logs are JSON"}).err == has{"try again after 2100-01-01T00:00"});

  const auto hook = hub.bare("acme/shop") / "hooks/pre-receive";
  write(hook, "#!/bin/sh\necho frozen for the release\nexit 1\n");
  fs::permissions(hook, fs::perms::owner_all);
  CHECK(call({"remember", "Fridays are quiet"}).err == has{"frozen for the release"});
  CHECK(run_json({"health", "--governance"})["flags"].dump() == has{"is not sent"});
  fs::remove(hook);

  hub.script("GET", "/repos/acme/shop/pulls", json::object({{"message", "secondary rate limit"}}),
             429, {{"Retry-After", "0"}}, 1);
  run({"sync"});
  CHECK(hub.get("repos/acme/shop/pulls").items().size() == 4);
}

TEST_CASE_FIXTURE(hosted, "parallel writers each get one pull request, and are told of it") {
  std::vector<std::future<std::string>> writers;
  writers.reserve(3);
  for (const auto* text : {"Tags are signed", "Logs are JSON", "Fridays are quiet"})
    writers.push_back(
        std::async(std::launch::async, [&, text] { return call({"remember", text}).err; }));
  for (auto& writer : writers) {
    const auto told = writer.get();
    CHECK(told == has{"Proposed in pull request"});
    CHECK_FALSE(contains(told, "422"));
  }
  CHECK(hub.get("repos/acme/shop/pulls").items().size() == 3);
  for (const auto* number : {"2", "1", "3"})
    run({"review", "approve", number});
  CHECK(lines_of(listed()).size() == 3);
}

TEST_CASE_FIXTURE(sandbox, "a list is read to its last page, and a server's error is retried") {
  const github hub{*this};
  hub.script("GET", "/things", json::object({{"message", "Bad Gateway"}}), 502, {}, 1);
  hub.script("GET", "/things", json::array(std::vector<json>(250, json{"thing"})));
  CHECK(must(hub.api().list("things")).size() == 250);
  CHECK(hub.requests().size() == 4);
  CHECK(hub.api().get("nothing").error().code == errc::not_found);
}

TEST_CASE_FIXTURE(sandbox, "an open pull request is found behind a hundred newer ones") {
  const github hub{*this};
  const auto pull = [](int number, const char* state) {
    const auto side = [](const char* branch) {
      return json::object({{"ref", branch}, {"repo", json::object({{"full_name", "acme/shop"}})}});
    };
    return json::object({{"number", number},
                         {"state", state},
                         {"head", side("dream/l1/x")},
                         {"base", side("main")}});
  };
  std::vector<json> newer;
  for (int number = 101; number > 1; --number)
    newer.push_back(pull(number, "closed"));
  hub.script("GET", "/repos/acme/shop/pulls", json::array(newer), 200, {}, 1);
  hub.script("GET", "/repos/acme/shop/pulls", json::array(std::vector<json>{pull(1, "open")}));
  const auto found =
      must(storage::github::hub{env, {"github.com", "acme", "shop"}}.current_pulls());
  REQUIRE(found.size() == 101);
  CHECK(found.back().is_open);
}

}  // namespace gitmem::test
