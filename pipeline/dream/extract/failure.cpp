#include "pipeline/dream/extract/failure.hpp"

#include <algorithm>
#include <ranges>

#include "pipeline/shell/output.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/vocabulary.hpp"

namespace gitmem::dream::extract {
namespace {

constexpr text::phrase passing_trouble{"passing-trouble"};
constexpr text::phrase no_such_program{"no-such-program"};
constexpr text::phrase runs_code{"interpreter"};

constexpr std::size_t longest_wrong_part = 60;
constexpr std::size_t shortest_unmistakable_word = 6;
constexpr std::size_t fewest_words_of_an_error = 3;

std::vector<std::string_view> words_of_error(std::string_view error) {
  return split(error, " :'\"`,");
}

bool is_named(std::string_view argument, std::string_view error) {
  const bool is_path = argument.find_first_of("/*[") != std::string_view::npos;
  if (is_path && argument.size() >= shortest_unmistakable_word && error.ends_with(argument))
    return true;
  const auto named = words_of_error(error);
  if (argument.starts_with('-'))  // BSD tools say "illegal option -- A".
    return std::ranges::any_of(named, [&](std::string_view word) {
      return trim(word, "-") == trim(argument.substr(0, argument.find('=')), "-") &&
             (word.starts_with('-') || word.size() == 1) && word != "--";
    });
  if (is_path)  // The error may name only its folder.
    return argument.starts_with(std::string{named.back()} + '/');
  return contains(argument, ",") && !contains(argument, " ") &&
         contains(split(argument, ","), named.back());
}

/// Shells put the name last or before their message. It may be a wrapper, such as `timeout`.
std::string program_missed(std::string_view error, std::string_view typed) {
  if (!no_such_program.in(error))
    return "";
  const auto named = words_of_error(error);
  const auto words = split(typed, " \t\n;&|(");
  for (const auto name : {named.back(), named.front()})
    if (contains(words, name))
      return std::string{name};
  return "";
}

std::optional<failure> avoidable_failure(const episodes::run& ran, const std::string& error,
                                         std::string_view typed) {
  if (auto program = program_missed(error, typed); !program.empty()) {
    const auto found = std::ranges::find(ran.commands, program, [](const shell::command& command) {
      return command.words.front().text;
    });
    return failure{ran,     found == ran.commands.end() ? ran.commands.front() : *found,
                   error,   true,
                   nullptr, std::move(program)};
  }
  for (const auto& command : ran.commands)
    for (const auto& word : shell::innermost(command).subspan(1))
      if (command.words.front().text != "echo" && is_named(word.text, error))
        return failure{ran, command, error, true, &word};
  // "No module named pytest", of several commands in one call.
  for (const auto& command : ran.commands)
    if (shell::is_goal(command) && shell::core_of(command).front() == words_of_error(error).back())
      return failure{ran, command, error, true};
  const auto may_fail = [](const shell::command& command) {
    return !text::is_text_program(shell::program_name(command.words.front().text));
  };
  for (const auto is_suspect :
       {+[](const shell::command& each) { return shell::is_goal(each); }, +may_fail})
    if (std::ranges::count_if(ran.commands, is_suspect) == 1)
      return failure{ran, *std::ranges::find_if(ran.commands, is_suspect), error, true};
  return std::nullopt;
}

/// These fail because of what they find in the code.
bool judges_code(const shell::command& command) {
  return contains(
      std::array{shell::purpose::lint, shell::purpose::type_check, shell::purpose::format},
      shell::purpose_of(command));
}

}  // namespace

std::optional<failure> failure_of(const episodes::run& ran, std::string_view typed) {
  if (!ran.failed || ran.commands.empty())
    return std::nullopt;
  if (const auto error = shell::avoidable_error(ran.output); !error.empty())
    return passing_trouble.in(error) ? std::nullopt : avoidable_failure(ran, error, typed);
  const auto backwards = ran.commands | std::views::reverse;
  const auto goal = std::ranges::find_if(backwards, shell::is_goal);
  const auto errors = shell::error_lines(ran.output);
  // A file that the same call printed has words like "error" too.
  const bool prints_files = std::ranges::any_of(ran.commands, [](const shell::command& command) {
    return !command.filters &&
           contains(names("cat", "sed", "rg", "grep"), command.words.front().text);
  });
  if (goal == backwards.end() || prints_files || judges_code(*goal) || errors.empty() ||
      text::wrong_code.in(join(errors, "\n")) || passing_trouble.in(errors.front()) ||
      split(shell::signature_of(errors.front())).size() < fewest_words_of_an_error)
    return std::nullopt;
  return failure{ran, *goal, errors.front()};
}

std::string wrong_part(const failure& failed) {
  if (!failed.missing_program.empty())
    return failed.missing_program;
  const auto& program = failed.culprit.words.front().text;
  if (!shell::is_step(failed.culprit) && runs_code.is(shell::program_name(program)))
    return program;
  auto core = shell::core_of(failed.culprit);
  if (text::is_text_program(core.front()))
    keep_first(core, 1);
  if (failed.wrong_word != nullptr) {
    // Of a path or a list, only as much as the error names.
    const auto& word = failed.wrong_word->text;
    const auto& before = (failed.wrong_word - 1)->text;
    std::erase(core, word);
    if (contains(word, ",") && before.starts_with("--"))
      core.push_back(before);
    const bool is_part = !word.starts_with('-') && !contains(failed.error, word);
    return format("{} {}", join(core, " "), is_part ? words_of_error(failed.error).back() : word);
  }
  const auto whole = shell::spelled(shell::in_general(failed.culprit));
  return shell::is_goal(failed.culprit) && whole.size() <= longest_wrong_part &&
                 !text::of_one_use.in(whole)
             ? whole
             : join(core, " ");
}

}  // namespace gitmem::dream::extract
