#include "frontends/cli/manual.hpp"

#include <re2/re2.h>

#include "frontends/cli/parser/reference.hpp"
#include "messages/base/text.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

/// What a shell would pass to the first `gitmem` of the line.
strings arguments_in(std::string_view example) {
  static const RE2 word{R"re( +(?:"([^"]*)"|'([^']*)'|([^ |<>)]+)))re"};
  re2::StringPiece rest{example.substr(example.find("gitmem") + 6)};
  strings arguments;
  for (std::string doubly, singly, bare; RE2::Consume(&rest, word, &doubly, &singly, &bare);)
    arguments.push_back(format("{}{}{}", doubly, singly, bare));
  return arguments;
}

TEST_CASE_FIXTURE(sandbox, "the command reference is the one that the program prints") {
  CHECK_MESSAGE((run({"manual"}) == read(source_path("docs/commands.md"))),
                "run: build/bin/gitmem manual > docs/commands.md");
  CHECK(run({"manual", "--man"}) == has{".SS \\&drafts accept"});
}

TEST_CASE_FIXTURE(sandbox, "commands that differ only in a name share an entry of the manual") {
  const auto manual = run({"manual"});
  CHECK(manual == has{"### hooks TOOL EVENT\n"});
  CHECK(manual == has{"- `EVENT`: session-start, user-prompt-submit, "});
  CHECK(manual == has{"which is only read (only in capture opencode and capture kilo and "});
  CHECK_FALSE(contains(manual, "### hooks codex"));
}

TEST_CASE("every command has an example that runs it, and help for each flag") {
  const auto table = cli::all_commands();
  for (const auto& command : cli::describe(table)) {
    const auto& info = command.info;
    INFO(info.path, ": ", info.example);
    CHECK_FALSE(info.summary.empty());
    REQUIRE(info.example == has{"gitmem "});
    CHECK((must(cli::command_named_by(table, arguments_in(info.example))) + ' ')
              .starts_with(format("gitmem {} ", info.path)));
    for (const auto& flag : command.flags)
      CHECK_MESSAGE(!flag.help.empty(), flag.names.front());
  }
  CHECK_FALSE(cli::command_named_by(table, arguments_in("gitmem search tax --limit many")));
}

TEST_CASE("a flag is a switch everywhere or nowhere, and keeps its letter") {
  std::map<std::string, cli::flag_reference> first_seen;
  for (const auto& command : cli::describe(cli::all_commands()))
    for (const auto& flag : command.flags)
      for (const auto& name : flag.is_argument() ? strings{} : flag.names) {
        if (command.info.path == "import" && name == "--full")
          continue;  // UMX gives it a value.
        INFO(command.info.path, " ", name);
        const auto& other = first_seen.try_emplace(name, flag).first->second;
        CHECK(flag.value.empty() == other.value.empty());
        CHECK(flag.names.front().starts_with("--") == other.names.front().starts_with("--"));
      }
}

TEST_CASE_FIXTURE(sandbox, "a wrong command leads to the right one") {
  CHECK(run({"help", "drafts", "accept"}) == run({"drafts", "accept", "--help"}));
  CHECK(run({"help"}) == run({"--help"}));
  CHECK(call({"help", "serach"}).err == has{"did you mean search?"});
  CHECK(call({"backup"}).err == has{"gitmem export --all"});
  CHECK(call({"bridge"}).err == has{"sync, "});
  CHECK(nearest_word("sink", {"sync", "init"}).empty());
  CHECK(nearest_word("stauts", {"status", "setup"}) == "status");
}

/// Lines up to the cursor, and the one word that completes each.
const std::map<std::string, std::string> completed{
    {"remem", "remember"},          {"--js", "--json"},
    {"--json drafts ac", "accept"}, {"search words --lim", "--limit"},
    {"remember --kind ru", "rule"}, {"completions fi", "fish"},
    {"--cwd re", "recipes"},        {"blob store re", "recipes"}};

struct with_shell : sandbox {
  with_shell() { write(project / "recipes", ""); }

  std::string shell(const strings& arguments, const std::string& input = {}) const {
    return must(storage::run_program({arguments, project, env, input})).out;
  }
};

TEST_CASE_FIXTURE(with_shell, "bash completes commands, flags and their choices") {
  const auto script = run({"completions", "bash"});
  for (const auto& [typed, word] : completed)
    // Where nothing is offered, `complete -o default` has bash offer files.
    CHECK(trim(shell({"bash"}, format("{}COMP_WORDS=(gitmem {})\n"
                                      "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _gitmem\n"
                                      "echo ${{COMPREPLY[*]:-recipes}}",
                                      script, typed))) == word);
}

TEST_CASE_FIXTURE(with_shell, "fish completes them too") {
  write(root / "gitmem.fish", run({"completions", "fish"}));
  auto script = format("source {}\n", (root / "gitmem.fish").string());
  std::string expected;
  for (const auto& [typed, word] : completed) {
    script += format("complete -C 'umx {}'\n", typed);
    expected += word + '\n';
  }
  CHECK(shell({"fish", "--no-config", "-c", script}) == expected);
}

TEST_CASE_FIXTURE(with_shell, "zsh completes them at its prompt, from $fpath or sourced") {
  write(home / "functions/_gitmem", run({"completions", "zsh"}));
  std::string keys;
  std::string expected;
  for (const auto& [typed, word] : completed) {
    keys += format("umx {}\t\n", typed);
    expected += word + '\n';
  }
  for (const auto* loading :
       {"fpath+=(~/functions); compinit -uD", "compinit -uD; . ~/functions/_gitmem"}) {
    write(home / ".zshrc",
          format("autoload compinit; {}; umx() {{ print -r -- $@[-1] >> ~/typed }}", loading));
    write(home / "typed", "");
    shell({"zsh", "-fc", R"(zmodload zsh/zpty; zpty z zsh -di; zpty -w z "$0"; zpty -r z)",
           keys + "exit"});
    CHECK(read(home / "typed") == expected);
  }
}

}  // namespace
}  // namespace gitmem::test
