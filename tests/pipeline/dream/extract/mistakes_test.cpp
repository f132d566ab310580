#include "pipeline/dream/extract/extract.hpp"
#include "tests/support/conversation.hpp"
#include "tests/support/sandbox.hpp"

// What is learned from the commands that an agent ran.
namespace gitmem::dream::extract {
namespace {

using test::conversation;
using test::has;

std::vector<sighting> sightings_of(const conversation& talk, fact_kind kind) {
  gather::gathered dream;
  dream.where.project.checkout = "/srv/shop";
  auto found = test::must(extract(talk.recorded(), dream)).sightings;
  std::erase_if(found, [&](const sighting& each) { return each.kind != kind; });
  return found;
}

std::string sighted(const conversation& talk, fact_kind kind = fact_kind::fix) {
  strings lines;
  for (const auto& each : sightings_of(talk, kind))
    lines.push_back(each.text);
  return join(lines, "\n");
}

std::string command_in(const char* typed, const char* output = "ok") {
  return sighted(conversation{}.run(typed, 0, output), fact_kind::command);
}

TEST_CASE("a command loses its wrappers and filters") {
  CHECK(command_in("cd /srv/shop && timeout 90 go test ./... -run TestTax -v 2>&1 | tail") ==
        "go test ./...");
  CHECK(command_in("uv run pytest -q tests/test_tax.py -k refund") == "uv run pytest");
}

TEST_CASE("a command for one occasion, or one that failed behind a pipe, is not kept") {
  for (const auto* typed : {"pytest --basetemp /tmp/try1", "go test ./internal/tax",
                            "pnpm --filter web test", "npm run lint -- --fix", "git status"})
    CHECK_MESSAGE(command_in(typed).empty(), std::string{typed});
  CHECK(command_in("make test 2>&1 | tail -3", "2 failed, 40 passed").empty());
}

TEST_CASE("a changed command is a cure, with its error and its cues") {
  const auto found = sightings_of(
      conversation{}
          .run("pytest -q tests/test_tax.py", 2, "ModuleNotFoundError: No module named 'shop'")
          .run("uv run pytest -q tests/test_tax.py", 0, "4 passed"),
      fact_kind::fix);
  REQUIRE(found.size() == 1);
  CHECK(found[0].text == has{"Use `uv run pytest`"});
  CHECK(found[0].cues.commands == strings{"pytest"});
  CHECK(found[0].cues.errors.front() == has{"no module named shop"});
}

TEST_CASE("a program that is started another way is a cure, whatever its arguments") {
  CHECK(sighted(conversation{}
                    .run("python -m mypy app", 1, "/usr/bin/python: No module named mypy")
                    .run(".venv/bin/mypy --strict app/tax.py")) == has{"Use `.venv/bin/mypy`"});
}

TEST_CASE("a mistake is the smallest wrong part, the error's own line and what worked") {
  CHECK(
      sighted(conversation{}
                  .run("git status && gh pr diff 41 --stat", 1, "unknown flag: --stat\n\nUsage: gh")
                  .run("gh pr diff 41 --name-only")) ==
      "Use `gh pr diff --name-only`: `gh pr diff --stat` fails with \"unknown flag: --stat\".");
  CHECK(sighted(conversation{}
                    .run("timeout 60 make test", 127, "zsh: command not found: timeout")
                    .run("make test")) == has{"leave `timeout` out"});
  CHECK(sighted(conversation{}.run("git add app/[id]/page.tsx", 1,
                                   "(eval):1: no matches found: app/[id]/page.tsx"))
            .starts_with("Quote arguments"));
}

TEST_CASE("a set-up step is a cure, also where a pipe hides the failure") {
  CHECK(sighted(conversation{}
                    .run("make test | tail", 0, "FATAL: connection refused by the database")
                    .run("ls")
                    .run("docker compose up -d db")
                    .run("make test | tail", 0, "ok")) ==
        has{"run `docker compose up -d db` first"});
}

TEST_CASE(
    "a failure teaches nothing by an unrelated success, a retry, an edit or a second failure") {
  const auto failed = [] {
    return conversation{}.run("cargo bench", 101, "error: linker not usable");
  };
  CHECK(sighted(failed().run("cat README.md")).empty());
  CHECK(sighted(failed().run("cargo bench")).empty());
  CHECK(sighted(failed().edit().run("cargo fetch").run("cargo bench")).empty());
  CHECK(sighted(failed().run("cargo bench --locked", 101, "error: lock file needs an update"))
            .empty());
  CHECK(sighted(conversation{}.run("cat a.txt", 1, "cat: a.txt: No such file").run("cat b.txt"))
            .empty());
}

TEST_CASE("a runner's last line and a failing test are no signature") {
  for (const auto* output : {"ERROR task failed", "FAILED test_tax - assert 3 == 4\n1 failed"})
    CHECK(
        sighted(
            conversation{}.run("mise run test", 1, output).run("mise run db").run("mise run test"))
            .empty());
}

}  // namespace
}  // namespace gitmem::dream::extract
