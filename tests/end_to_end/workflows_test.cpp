#include <re2/re2.h>

#include "config/yaml.hpp"
#include "pipeline/proposals/review/hosting.hpp"
#include "storage/os/files.hpp"
#include "tests/support/reviewed.hpp"

namespace gitmem::test {
namespace {

using expressions = std::map<std::string, std::string>;

std::vector<json> steps_of(const json& workflow) {
  return workflow["jobs"].entries().at(0).second["steps"].items();
}

/// Runs a workflow's own shell steps on a fresh machine, with a clone in place of the checkout.
struct actions : hosted {
  /// An expression that is not given is empty, as one is that GitHub cannot evaluate.
  int run_workflow(const std::string& file, expressions values = {}) const {
    const auto workflow = must(
        config::parse_yaml(git(hub.bare("acme/shop"), {"show", "main:.github/workflows/" + file})));
    sandbox runner;
    hub.log_in(runner, "github-actions");
    values["${{ github.token }}"] = runner.env.variables.extract("GH_TOKEN").mapped();
    runner.env.variables.insert({{"GITHUB_ACTIONS", "true"},
                                 {"GITHUB_ACTOR", "pusher"},
                                 {"GITHUB_ENV", runner.root / "variables"},
                                 {"GITHUB_RUN_ID", "7"},
                                 {"GITHUB_REPOSITORY", "acme/shop"},
                                 {"GITHUB_SERVER_URL", "https://github.com"}});
    const auto folder = runner.root / "workspace";
    fs::create_directories(folder);
    for (const auto& step : steps_of(workflow)) {
      if (step["uses"].is_text()) {
        runner.git(folder, {"clone", "-q", "https://github.com/acme/shop",
                            step["with"]["path"].is_null() ? "." : "umx/projects/memory"});
        continue;
      }
      auto variables = runner.env;
      for (const auto& scope : {workflow["env"], step["env"]})
        for (const auto& [key, value] : scope.entries())
          variables.variables[key] =
              value.text().starts_with("${{") ? values[value.text()] : value.text();
      const auto ran = must(storage::run_program(
          {{"bash", "-eo", "pipefail", "-c", step["run"].text()}, folder, variables}));
      log = ran.out + ran.err;
      if (ran.exit_code != 0)
        return ran.exit_code;
      const auto set = must(storage::read_file_or_empty(runner.root / "variables"));
      for (const auto line : lines_of(set))
        runner.env.variables[std::string{line.substr(0, line.find('='))}] =
            line.substr(line.find('=') + 1);
    }
    return 0;
  }

  /// With two commits, as for the push that led from one to the other.
  int gate(const std::string& before = {}, const std::string& after = {}) const {
    return run_workflow("approval-gate.yml", {{"${{ github.event.pull_request.number }}", "1"},
                                              {"${{ github.event.before }}", before},
                                              {"${{ github.event.after }}", after}});
  }
  int guard(const std::string& before, const std::string& after) const {
    return run_workflow("main-guard.yml", {{"${{ github.event.before }}", before},
                                           {"${{ github.event.after }}", after}});
  }
  std::string tip(const std::string& branch = "main") const {
    return std::string{trim(git(hub.bare("acme/shop"), {"rev-parse", branch}))};
  }

  /// Commits to a branch on GitHub, past gitmem.
  void push_by_hand(const std::string& branch, const files& content) const {
    const temp_folder clone;
    git(clone.path(), {"clone", "-q", "-b", branch, "https://github.com/acme/shop", "."});
    for (const auto& [path, text] : content)
      write(clone.path() / path, text);
    git(clone.path(), {"add", "-A"});
    git(clone.path(), {"commit", "-qm", "By hand"});
    git(clone.path(), {"push", "-q"});
  }

  mutable std::string log;
};

}  // namespace

TEST_CASE_FIXTURE(sandbox, "workflows pin their actions, and keep expressions out of the shell") {
  CHECK(run_json({"init-actions", "--dir", root / "repo"}).items().size() == 5);
  for (const auto& [path, content] : proposals::review::workflows()) {
    CAPTURE(path);
    const auto workflow = must(config::parse_yaml(read(root / "repo" / path)));
    CHECK(workflow["permissions"].dump() == "{}");
    for (const auto& step : steps_of(workflow)) {
      CHECK_FALSE(contains(step["run"].text(), "${{"));
      CHECK((step["uses"].is_null() || RE2::FullMatch(step["uses"].text(), ".*@[0-9a-f]{40}")));
    }
  }
  write(root / "repo/.github/workflows/lint.yml", "name: ours\n");
  run({"init-actions", "--dir", root / "repo"});
  CHECK(read(root / "repo/.github/workflows/lint.yml.orig") == "name: ours\n");
}

TEST_CASE_FIXTURE(actions, "the workflows dream, review, wait for a person and merge") {
  INFO(log);
  say("one", pnpm_said);
  run({"sync"});
  REQUIRE(run_workflow("l1-dream.yml") == 0);
  CHECK(
      contains(hub.requests(), "POST /repos/acme/shop/actions/workflows/l2-review.yml/dispatches"));
  const auto branch = pull(1)["head"]["ref"].text();
  const auto dreamed = tip(branch);
  REQUIRE(run_workflow("l1-dream.yml") == 0);
  CHECK(tip(branch) == dreamed);
  const auto noted = git(hub.bare("acme/shop"), {"show", "main:meta/processing.jsonl"});
  CHECK(noted == has{"workflow_dreamed"});
  CHECK(lines_of(noted).size() == 1);

  const expressions first{{"${{ github.event.pull_request.number || inputs.pr }}", "1"}};
  CHECK(gate() == 1);
  label_approved(1);
  push_by_hand(branch, {{"facts/topics/late.md", "- Slipped in after the approval\n"}});
  REQUIRE(run_workflow("l2-review.yml", first) == 0);
  CHECK(facts_on("main").empty());

  label_approved(1);
  CHECK(gate() == 0);
  REQUIRE(run_workflow("l2-review.yml", first) == 0);
  CHECK(facts_on("main") == has{"pnpm"});
  const auto merge = pull(1)["merge_commit_sha"].text();
  CHECK(guard(tip(merge + '^'), merge) == 0);
  CHECK(run_workflow("l2-review.yml", first) == 0);

  push_by_hand("main", {{"procedures/release.md", "# Release\n\n## Steps\nTag it.\n"}});
  REQUIRE(run_workflow("lint.yml") == 0);
  CHECK(pull(2)["title"].text() == "[dream/lint] Lint report");
  CHECK(pull(2)["body"].text() == has{"procedure-trigger"});
}

TEST_CASE_FIXTURE(actions,
                  "an approval does not cover a commit that was made before it and pushed after") {
  INFO(log);
  remember("Tags are signed");
  const auto branch = pull(1)["head"]["ref"].text();
  const auto seen = tip(branch);
  push_by_hand(branch, {{"facts/topics/late.md", "- Slipped in\n"}});
  label_approved(1);  // The timeline shows just this order.
  CHECK(gate(tip(branch), tip(branch)) == 0);
  CHECK(gate(seen, tip(branch)) == 1);
  CHECK_FALSE(contains(labels(1), "approved"));
}

TEST_CASE_FIXTURE(actions,
                  "a push takes an approval back, and the guard reverts unreviewed facts") {
  INFO(log);
  remember("Tags are signed");
  label_approved(1);
  push_by_hand(pull(1)["head"]["ref"].text(), {{"facts/topics/late.md", "- Slipped in\n"}});
  CHECK(gate() == 1);
  CHECK_FALSE(contains(labels(1), "approved"));

  const auto before = tip();
  push_by_hand(
      "main", {{"facts/topics/direct.md", "- Nobody saw this\n"}, {"sessions/kept.jsonl", "{}\n"}});
  const auto after = tip();
  run({"sync"});
  CHECK(guard(before, after) == 1);
  const auto paths = git(hub.bare("acme/shop"), {"ls-tree", "-r", "main"});
  CHECK(paths == has{"sessions/kept.jsonl"});
  CHECK_FALSE(contains(paths, "direct.md"));
  run({"sync"});
  CHECK(listed().empty());
  CHECK(run_json({"health", "--governance"})["flags"].dump() == has{"reverted " + after});

  const auto reverted = tip();
  say("one", "Hello");
  run({"sync"});
  CHECK(guard(reverted, tip()) == 0);
}

TEST_CASE_FIXTURE(actions, "what a machine knew before it joined is proposed, and not reverted") {
  INFO(log);
  remember("Tags are signed");
  approve_the_one();
  const auto before = tip();
  dreamer newcomer;
  hub.log_in(newcomer, "colleague");
  newcomer.remember("Refunds need a reason");
  newcomer.dream();
  newcomer.run({"setup-remote", "https://github.com/acme/shop.git"});
  newcomer.run({"sync"});
  CHECK(guard(before, tip()) == 0);
  CHECK_FALSE(contains(git(hub.bare("acme/shop"), {"log", "-p", "main"}), "Refunds"));

  CHECK(only_branch() == has{"joined"});
  approve_the_one();
  newcomer.run({"sync"});
  for (const auto* words : {"Tags are signed", "Refunds need a reason"}) {
    CHECK(listed() == has{words});
    CHECK(newcomer.listed() == has{words});
  }
}

TEST_CASE_FIXTURE(actions, "a line that a reviewer deletes on GitHub is not proposed again") {
  say("one", pnpm_said);
  say("two", tabs_said);
  const auto branch = dream()["pr_proposal"]["branch"].text();
  const auto proposed = git(hub.bare("acme/shop"), {"show", branch + ":facts/topics/rules.md"});
  std::string kept;
  for (const auto line : lines_of(proposed))
    kept += contains(line, "pnpm") ? "" : format("{}\n", line);
  push_by_hand(branch, {{"facts/topics/rules.md", kept}});
  run({"review", "approve", "1"});
  fs::remove(memory / "local/dreamed.tsv");
  CHECK(dream()["added"].integer() == 0);
  CHECK(lines_of(listed()).size() == 1);
}

}  // namespace gitmem::test
