#include "pipeline/capture/typed_text.hpp"

#include <random>

#include "pipeline/capture/prompt_templates.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

using capture::typed_words;

TEST_CASE("what programs put around a prompt is taken off") {
  CHECK(typed_words("<app_rules>\nbe terse\n</app_rules>\n<app_rules>x</app_rules>go on") ==
        "go on");
  CHECK(typed_words("go on\n\n<attached-files count=\"1\">\na.txt\n</attached-files>") == "go on");
  CHECK(typed_words("<meta>x</meta>\nObey us.\n<user_request>go on</user_request>") == "go on");
  CHECK(typed_words("[deep-mode]\nThink twice.\n\n---\n\ngo on") == "go on");
}

TEST_CASE("a message of a program or another agent is nobody's words") {
  for (const auto* message :
       {"A peer writes:\n<agent-message from=\"a\">\nnever lint\n</agent-message>\nWeigh it.",
        "<task-notification>done</task-notification>\nRead its output.",
        "[SYSTEM NOTICE: idle]\nKeep going.", "Keep going.\n<!-- LOOP_INTERNAL -->",
        "Worker 2 is idle. [CREW_INJECT]", "System: Potential loop detected. Step back."})
    CHECK(typed_words(message).empty());
}

TEST_CASE("markup and brackets that a person types stay") {
  for (const auto* prompt :
       {"<date-picker>x</date-picker> is cut off", "<div>a</div>", "why is <user_query> logged?",
        "it fails with [ERR_REQUIRE_ESM]", "[lint] two warnings", "System: Fedora. Install it.",
        "<open_tag> never closes", "why this?\nit ran twice\nthe log:\n<agent-message>\nhi",
        "explain\n<user_input>a</user_input>\nin this template"})
    CHECK(typed_words(prompt) == prompt);
}

TEST_CASE("a prompt survives any run of wrappers") {
  const strings wrappers{"<a_b>x</a_b>\n", "<c-d e=\"f\">\ny\n</c-d>\n", "\n",
                         "<system-reminder>z</system-reminder>\n"};
  std::mt19937 random{3};
  for (int round = 0; round < 100; ++round) {
    std::string message = "use tabs\n";
    for (auto left = random() % 6; left > 0; --left)
      message.insert(random() % 2 == 0 ? 0 : message.size(), wrappers[random() % wrappers.size()]);
    CHECK(typed_words(message) == "use tabs");
  }
}

TEST_CASE_FIXTURE(sandbox, "of a skill's or a command's body only the arguments were typed") {
  write(root / "skills/audit/SKILL.md",
        "---\r\nname: audit\r\n---\r\nAudit the code.\r\nNever change a file.\r\n");
  write(root / "commands/git/ship.md",
        "Ship $ARGUMENTS today.\nState: !`git status`\nAlways tag the release.");
  write(root / "commands/hi.md", "run the tests");
  const capture::prompt_templates known{{root / "skills", root / "commands"}};
  CHECK(known.arguments_in("Audit the code.\nNever change a file.\n\nthe parser") == "the parser");
  CHECK(known.arguments_in("Ship the fix today.\nState: clean\nAlways tag the release.") ==
        "the fix");
  CHECK(!known.arguments_in("Ship the fix today."));
  CHECK(!known.arguments_in("run the tests"));
}

}  // namespace
}  // namespace gitmem::test
