#include <algorithm>
#include <ranges>

#include "pipeline/dream/extract/failure.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::dream::extract {
namespace {

constexpr text::phrase done_once{"done-once"};
constexpr text::phrase evasion{"evasion"};
constexpr text::phrase unmatched_glob{"unmatched-glob"};

/// In calls. What works later than this may work for any reason.
constexpr std::size_t farthest_retry = 8;
constexpr std::size_t most_steps = 2;
constexpr std::size_t bytes_read_for_hints = 1500;
constexpr std::size_t longest_cure = 140;

strings words_of(const shell::command& command) {
  strings words;
  for (const auto* part : {&command.variables, &command.words})
    for (const auto& word : *part)
      words.push_back(word.text);
  return words;
}

bool has_same_goal(const failure& failed, const shell::command& retry) {
  const auto core = shell::core_of(failed.culprit);
  const auto other = shell::core_of(retry);
  if (failed.wrong_word != nullptr)
    return core.front() == other.front() &&
           (core.size() == 1 || shell::inspects(retry) == shell::inspects(failed.culprit)) &&
           (core == other || core.back() == failed.wrong_word->text ||
            !text::is_busy_program(core.front()));
  const auto words = words_of(retry);
  const bool same_task = core.size() == 1 || contains(words, core[1]) || contains(other, core[1]);
  // Another program for the same job: `./gradlew test` for `gradle test`, `pnpm i` for `npm i`.
  const bool same_program = std::ranges::any_of(words, [&](const std::string& word) {
    return contains(lower(shell::program_name(word)), core.front());
  });
  const bool is_swap = core.size() > 1 && other.size() > 1 && failed.is_avoidable;
  return same_task && (same_program || is_swap) &&
         shell::is_step(retry) == shell::is_step(failed.culprit);
}

strings only_in(const strings& words, const strings& others) {
  strings rest;
  std::ranges::copy_if(words, std::back_inserter(rest),
                       [&](const std::string& word) { return !contains(others, word); });
  return rest;
}

/// zsh refuses a pattern that matches no file, also one that was meant for the program.
bool is_no_glob(const failure& failed) {
  return failed.wrong_word != nullptr && unmatched_glob.in(failed.error) &&
         (failed.wrong_word->text.starts_with('-') ||
          failed.wrong_word->text.find_first_of("[?") != std::string::npos);
}

std::optional<cure> for_a_wrong_word(const failure& failed, const shell::command& retry) {
  const auto& wrong = *failed.wrong_word;
  const auto bare = [](std::string_view text) { return replace_all(text, "\\", ""); };
  for (const auto& word : retry.words)
    if (bare(word.text) == bare(wrong.text))
      return word.typed.find_first_of("'\"") != std::string::npos && word.typed != wrong.typed
                 ? std::optional{cure{cure::kind::quoting}}
                 : std::nullopt;
  const auto added = only_in(words_of(retry), words_of(failed.culprit));
  const auto dropped = only_in(words_of(failed.culprit), words_of(retry));
  // Another path or name is what this one occasion needed.
  const bool is_in_a_list = contains(wrong.text, ",");
  if (dropped.size() != 1 || !(wrong.text.starts_with('-') || is_in_a_list || added.empty()))
    return std::nullopt;
  if (added.empty() || is_in_a_list)
    return cure{cure::kind::leaving_out};
  const auto core = shell::core_of(retry);
  const auto instead = join(only_in(added, core), " ");
  return cure{cure::kind::other_command, std::string{trim(join(core, " ") + ' ' + instead)},
              added.front()};
}

/// Whether the failure's output speaks of what these words add to the command.
bool output_asks_for(const strings& words, const failure& failed) {
  const auto added =
      only_in(text::terms_in(join(words, " ")), text::terms_in(failed.culprit.text()));
  return failed.is_avoidable ||
         text::count_shared(
             added, text::terms_in(tail_bytes(failed.ran.output, bytes_read_for_hints))) > 0;
}

/// What starts the program: `uv run`, `python -m` or a path in front of it, with the program.
shell::command launch_of(shell::command run) {
  run.words.resize(run.words.size() - shell::innermost(run).size() + 1);
  return run;
}

/// The program was not found, or not its modules, and was then started another way.
std::optional<cure> by_another_launch(const failure& failed, const shell::command& retry) {
  const auto before = launch_of(failed.culprit);
  const auto after = launch_of(retry);
  const auto added = only_in(words_of(after), words_of(before));
  if (!failed.is_avoidable || added.empty() || retry.directory != failed.culprit.directory ||
      shell::core_of(before) != shell::core_of(after))
    return std::nullopt;
  return cure{cure::kind::other_command, after.text(),
              added.front().substr(0, added.front().find('='))};
}

/// Plain only if the retry keeps all that the failed command asked for.
std::optional<cure> by_a_change(const failure& failed, const shell::command& retry, bool at_once) {
  const auto before = shell::in_general(failed.culprit);
  const auto after = shell::in_general(retry);
  const auto added = only_in(words_of(after), words_of(before));
  const auto dropped = only_in(words_of(before), words_of(after));
  const bool moved = retry.directory != failed.culprit.directory;
  const bool swaps_program = dropped == strings{before.words.front().text};
  const bool adds_operands_only = std::ranges::none_of(added, [&](const std::string& word) {
    return word.starts_with('-') || contains(word, "=") || word == after.words.front().text;
  });
  if ((!dropped.empty() && !swaps_program) || (moved ? !failed.is_avoidable : adds_operands_only) ||
      (moved && shell::spelled(after) == after.text()))
    return std::nullopt;
  if (!moved && !at_once && added.front().starts_with('-') && !output_asks_for(added, failed))
    return std::nullopt;
  auto shown = after;
  // What finds a missing program does so for all its uses, and a name from the error is this one's.
  const auto program = std::ranges::find_if(shown.words, [&](const shell::word& word) {
    return !failed.missing_program.empty() && contains(word.text, failed.missing_program);
  });
  shown.words.erase(program == shown.words.end() ? program : program + 1, shown.words.end());
  for (auto& word : shown.words | std::views::drop(1))
    if (contains(added, word.text) && contains(split(failed.error), word.text) &&
        !word.text.starts_with('-') && failed.missing_program.empty())
      word.typed = "…";
  return cure{cure::kind::other_command, shell::spelled(shown),
              added.empty() ? "" : added.front().substr(0, added.front().find('='))};
}

std::optional<cure> by_set_up(const failure& failed, std::span<const episodes::run> between,
                              const shell::command& retry) {
  strings steps;
  for (const auto& ran : between)
    for (const auto& command : ran.commands) {
      if (&command == &retry)
        break;
      const auto what = shell::purpose_of(command);
      if (!ran.failed && shell::is_step(command) && (!what || what == shell::purpose::build) &&
          !has_same_goal(failed, command) &&
          !contains(failed.ran.commands, command.text(), &shell::command::text))
        add_once(steps, shell::spelled(command));
    }
  const bool is_done = std::ranges::any_of(steps, [](auto& step) { return done_once.in(step); });
  if (steps.empty() || steps.size() > most_steps || is_done || !output_asks_for(steps, failed))
    return std::nullopt;
  return cure{cure::kind::set_up, join(steps, " && ")};
}

/// Tests that fail have at least been started.
bool reached_the_code(const episodes::run& retry, const failure& failed) {
  return retry.failed && !contains(retry.output, failed.error) &&
         text::wrong_code.in(retry.output) && shell::avoidable_error(retry.output).empty();
}

bool is_worth_repeating(const cure& found) {
  const auto words = split(found.command);
  return found.command.size() <= longest_cure && !text::of_one_use.in(found.command) &&
         std::ranges::none_of(words, [](std::string_view word) { return evasion.is(word); });
}

}  // namespace

std::optional<cure> cure_of(const failure& failed, const episodes::story& told) {
  if (is_no_glob(failed))
    return cure{cure::kind::quoting};
  const bool lacks_a_wrapper = !failed.missing_program.empty() &&
                               failed.missing_program != failed.culprit.words.front().text;
  if (lacks_a_wrapper && !shell::is_wrapper(failed.missing_program))
    return std::nullopt;
  const auto next = static_cast<std::size_t>(&failed.ran - told.runs.data()) + 1;
  const auto later =
      std::span{told.runs}.subspan(next, std::min(farthest_retry, told.runs.size() - next));
  for (std::size_t n = 0; n < later.size(); ++n) {
    const auto& ran = later[n];
    const auto retry = std::ranges::find_if(ran.commands, [&](const shell::command& command) {
      return has_same_goal(failed, command);
    });
    if (retry == ran.commands.end() || contains(retry->text(), " --help"))
      continue;
    const bool got_past = ran.worked || (n == 0 && reached_the_code(ran, failed));
    if (!got_past && failed.is_avoidable)
      continue;
    if (!got_past || (told.edited_between(failed.ran.event, ran.event) && !failed.is_avoidable))
      return std::nullopt;
    if (lacks_a_wrapper)
      return contains(split(told.source.events[ran.event].command), failed.missing_program)
                 ? std::nullopt
                 : std::optional{cure{cure::kind::leaving_out}};
    const bool is_unchanged = shell::spelled(shell::in_general(*retry)) ==
                              shell::spelled(shell::in_general(failed.culprit));
    auto found = is_unchanged && retry->text() == failed.culprit.text() ? std::nullopt
                 : failed.wrong_word != nullptr ? for_a_wrong_word(failed, *retry)
                                                : by_a_change(failed, *retry, n == 0);
    if (!found && failed.wrong_word == nullptr)
      found = by_another_launch(failed, *retry);
    if (!found && is_unchanged && !told.edited_between(failed.ran.event, ran.event))
      found = by_set_up(failed, later.first(n + 1), *retry);
    return found && is_worth_repeating(*found) ? found : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace gitmem::dream::extract
