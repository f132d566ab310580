// The input is a command line, and also what a command printed.

#include <algorithm>

#include "config/limits.hpp"
#include "pipeline/shell/command.hpp"
#include "pipeline/shell/flags.hpp"
#include "pipeline/shell/output.hpp"
#include "tests/fuzz/targets.hpp"

namespace gitmem::fuzz {
namespace {

using namespace shell;

std::string in_quotes(std::string_view text) {
  return format("'{}'", replace_all(text, "'", R"('\'')"));
}

strings texts_of(const std::vector<command>& commands) {
  strings texts;
  for (const auto& run : commands)
    texts.push_back(run.text());
  return texts;
}

void check_command(const command& run) {
  require(!run.words.empty() && !innermost(run).empty(), "a command has a program");
  const auto pattern = command{.words = run.words}.text();
  require(matches(pattern, run), "a command matches its own words");
  require(complies(run.text(), run), "a command complies with itself");
  require(!narrows(pattern, pattern), "no pattern narrows itself");
  for (const auto& other : respelled_for("rm -rf --force", {run}))
    require(!other.words.empty(), "a respelled command has a program");
}

void check_quoting(std::string_view line, const std::vector<command>& commands) {
  const auto echoed = parse("echo " + in_quotes(line));
  require(echoed.size() == 1 && echoed[0].words.size() == 2 && echoed[0].words[1].text == line,
          "text in quotes is one word, and runs nothing");
  const auto shells = replace_all(line, "sh", "").size();
  if ((line.size() - shells) / 2 < limits::shell_nesting)
    require(texts_of(parse("bash -c " + in_quotes(line))) == texts_of(commands),
            "a script runs the same commands inside `bash -c`");
}

void check_output(std::string_view output) {
  const auto signatures = error_signatures(output);
  for (const auto& signature : signatures)
    require(!signature.empty() && one_line(signature) == signature, "a signature is a plain line");
  const auto from_windows = replace_all(output, "\n", "\r\n");
  require(error_signatures(from_windows) == signatures &&
              shows_failure(from_windows) == shows_failure(output),
          "line ends do not change an error");
}

}  // namespace

void check_shell(std::string_view input) {
  const auto commands = parse(input);
  std::ranges::for_each(commands, check_command);
  check_quoting(input, commands);
  check_output(input);
}

}  // namespace gitmem::fuzz
