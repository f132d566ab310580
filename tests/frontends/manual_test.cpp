#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

TEST_CASE_FIXTURE(sandbox, "the command reference is the one that the program prints") {
  CHECK_MESSAGE((run({"manual"}) == read(source_path("docs/commands.md"))),
                "run: build/bin/gitmem manual > docs/commands.md");
  CHECK(run({"manual", "--man"}) == has{".SS \\&drafts accept"});
}

TEST_CASE_FIXTURE(sandbox, "bash completes commands, flags and their choices") {
  const auto offered = [&](const std::string& words) {
    const auto script = run({"completions", "bash"}) + "COMP_WORDS=(gitmem " + words + ")\n" +
                        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gitmem; echo ${COMPREPLY[*]}";
    return must(storage::run_program({{"bash"}, project, env, script})).out;
  };
  CHECK(offered("remem") == "remember\n");
  CHECK(offered("--json drafts ac") == "accept\n");
  CHECK(offered("search words --lim") == "--limit\n");
  CHECK(offered("remember --kind ru") == "rule\n");
}

}  // namespace
}  // namespace gitmem::test
