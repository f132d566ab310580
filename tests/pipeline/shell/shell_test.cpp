#include <random>

#include "pipeline/shell/command.hpp"
#include "pipeline/shell/output.hpp"
#include "tests/support/check.hpp"

namespace gitmem::shell {
namespace {

std::string commands_of(std::string_view line) {
  strings texts;
  for (const auto& run : parse(line))
    texts.push_back(run.text());
  return join(texts, " / ");
}

TEST_CASE("a program that runs what follows its `--` is looked through, and a script is not") {
  const auto program_in = [](const char* line) {
    return innermost(parse(line).front()).front().text;
  };
  CHECK(program_in("aws-vault exec prod -- terraform apply") == "terraform");
  CHECK(program_in("op run --env-file .env -- terraform apply") == "terraform");
  CHECK(program_in("npm run test -- cart") == "npm");
  CHECK(program_in("git checkout -- app.py") == "git");
}

TEST_CASE("a command line is split where the shell splits it") {
  CHECK(commands_of("cd web && CI=1 npm test 2>&1 | tail -5") == "CI=1 npm test / tail -5");
  CHECK(commands_of("echo 'a && b' \"c; $(d | e)\" # f") == "echo 'a && b' \"c; $(d | e)\"");
  CHECK(commands_of("cat > x.sh <<'EOF'\nrm -rf /\nEOF\nmake") == "cat / make");
  CHECK(commands_of("make \\\r\n  all\r\n") == "make all");
  CHECK(commands_of("for f in a b; do gofmt -l $f; done") == "gofmt -l $f");
  CHECK(commands_of("(cd api; go vet ./...) > out.txt") == "go vet ./...");
}

TEST_CASE("wrappers are dropped and runners are kept") {
  CHECK(commands_of("time timeout -k 5 60 env A=1 uv run pytest") == "A=1 uv run pytest");
  CHECK(commands_of("/bin/bash -lc 'cd x && cargo test'") == "cargo test");
  CHECK(innermost(parse("sudo -u ci uv run --with x python3 -m pytest -q").front()).front().text ==
        "pytest");
}

TEST_CASE("a command knows its folder and whether its exit code shows") {
  const auto commands = parse("cd api && go build && go test | tail");
  REQUIRE(commands.size() == 3);
  CHECK(commands[0].directory == "api");
  CHECK_FALSE(commands[0].status_hidden);
  CHECK(commands[1].status_hidden);
  CHECK(commands[2].filters);
}

TEST_CASE("a cue fires for its program with its words, unless the command complies") {
  const triggers cues{.commands = {"pytest", "terraform apply"}, .complies = {"uv run pytest"}};
  for (const auto* line : {"pytest -x", "python3 -m pytest",
                           "cd infra && terraform apply -auto-approve", ".venv/bin/pytest"})
    CHECK_MESSAGE(is_triggered(cues, parse(line)), line);
  for (const auto* line : {"uv run pytest -x", "terraform plan", "echo pytest", "cd infra",
                           "git commit -m 'terraform apply'", ""})
    CHECK_FALSE_MESSAGE(is_triggered(cues, parse(line)), line);
  CHECK(complies("--runner jlink", parse("west flash --runner=jlink").front()));
}

TEST_CASE("any text parses into commands that have words") {
  std::mt19937 random{7};
  constexpr std::string_view alphabet = "ab =$'\"`\\(){}<>|&;#\n2-";
  for (int round = 0; round < 3000; ++round) {
    std::string line(random() % 24, ' ');
    for (auto& c : line)
      c = alphabet[random() % alphabet.size()];
    for (const auto& run : parse(line))
      REQUIRE_MESSAGE(!innermost(run).empty(), line);
  }
}

TEST_CASE("output shows failure that a pipe hid") {
  for (const auto* output : {"ok  a\nFAIL\tb 0.1s", "2 failed, 30 passed",
                             "src/a.ts(3,1): error TS2304: x", "\x1b[31merror:\x1b[0m no"})
    CHECK_MESSAGE(shows_failure(output), output);
  for (const auto* output : {"31 passed, 0 failed", "test_error_page PASSED", "PASS=4 ERROR=0", ""})
    CHECK_FALSE_MESSAGE(shows_failure(output), output);
}

TEST_CASE("one error has one signature, whatever its paths and numbers") {
  const auto first =
      error_signatures("Exit code 1\nError: cannot open /home/a/x.db: locked by 4121");
  REQUIRE_FALSE(first.empty());
  CHECK(first == error_signatures("starting\nError: cannot open /srv/y.db: locked by 77"));
  CHECK(first != error_signatures("Error: cannot open /home/a/x.db: permission denied"));
  CHECK(error_signatures("Exit code 1\n").empty());
}

}  // namespace
}  // namespace gitmem::shell
