#include <algorithm>
#include <ranges>
#include <set>

#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/goal.hpp"
#include "pipeline/extract/phrase.hpp"
#include "pipeline/shell/output.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase evasion{"evasion"};
constexpr phrase global_option{"global-option"};
constexpr phrase bad_usage{"bad-usage"};
constexpr phrase wrong_code{"wrong-code"};
constexpr phrase missing_program{"missing-program"};
constexpr phrase passing_trouble{"passing-trouble"};

constexpr std::size_t farthest_retry = 40;
constexpr std::size_t most_steps = 2;
constexpr std::size_t longest_error = 90;
constexpr std::size_t longest_in_a_fix = 170;

struct failure {
  const run& ran;
  const shell::command& goal;
  strings errors;
  strings signatures;
};

strings words_of(const shell::command& command) {
  strings words;
  for (const auto* part : {&command.variables, &command.words})
    for (const auto& word : *part)
      words.push_back(word.text);
  return words;
}

bool runs_program(const shell::command& command, std::string_view program) {
  return std::ranges::any_of(command.words, [&](const shell::word& word) {
    const auto name =
        shell::program_name(std::string_view{word.text}.substr(0, word.text.find('@', 1)));
    return name == program ||
           (program.size() > 3 && !name.starts_with('-') && contains(name, program) &&
            &word == shell::innermost(command).data());
  });
}

bool has_same_goal(const failure& failed, const shell::command& retry) {
  const auto core = core_of(failed.goal);
  const auto other = core_of(retry);
  const auto words = words_of(retry);
  const bool same_task = core.size() == 1 || contains(words, core[1]) || contains(other, core[1]);
  if (runs_program(retry, core.front()))
    return same_task;
  // Another program for the same job: `./gradlew test` for `gradle test`, `pnpm i` for `npm i`.
  const bool is_swap = missing_program.in(failed.ran.output) ||
                       (package_manager.is(core.front()) && package_manager.is(other.front()));
  return is_swap &&
         (core.size() > 1 ? same_task
                          : purpose_of(retry) && purpose_of(retry) == purpose_of(failed.goal));
}

/// What the retry has that changes how the goal is run: variables, runners, options and their
/// values.
strings additions_of(const shell::command& failed, const shell::command& retry) {
  const auto before = words_of(failed);
  const auto after = words_of(in_general(retry));
  const auto program = static_cast<std::size_t>(
      std::ranges::find_if(after,
                           [&](const std::string& word) {
                             return shell::program_name(word) == core_of(failed).front();
                           }) -
      after.begin());
  const auto lead = program < after.size() ? program
                                           : retry.variables.size() + retry.words.size() -
                                                 shell::innermost(retry).size();
  strings added;
  for (std::size_t n = 0; n < after.size(); ++n) {
    const bool is_value = n > 0 && after[n - 1].starts_with('-') && !cosmetic_flag.is(after[n - 1]);
    if (!contains(before, after[n]) &&
        (n <= lead || after[n].starts_with('-') || is_value || contains(after[n], "=")))
      added.push_back(after[n]);
  }
  if (spelled(retry) != retry.text() && retry.directory != failed.directory)
    added.push_back("cd " + retry.directory);
  return added;
}

/// The commands since the failure that changed something and are no goal of their own kind.
strings setup_steps(std::span<const run> runs, const failure& failed, const shell::command& retry) {
  strings steps;
  for (const auto& ran : runs)
    for (const auto& command : ran.commands) {
      if (&command == &retry)
        return steps;
      const auto what = purpose_of(command);
      const bool prepares = !what || what == purpose::build || what == purpose::serve;
      const bool is_known = std::ranges::any_of(failed.ran.commands, [&](const auto& earlier) {
        return earlier.text() == command.text();
      });
      if ((!ran.failed || &ran == &runs.back()) && prepares && !is_known && is_step(command) &&
          !has_same_goal(failed, command))
        add_once(steps, spelled(command));
    }
  return steps;
}

std::string error_of(const failure& failed) {
  return shorten(replace_all(replace_all(failed.errors.front(), "\"", "'"), "`", "'"),
                 longest_error);
}

/// The command with its options or, where that is too long to read, without its operands.
std::string brief(const shell::command& command, const strings& kept = {}) {
  auto general = in_general(command);
  if (spelled(general).size() > longest_in_a_fix) {
    const auto head =
        general.words.size() - shell::innermost(general).size() + core_of(general).size();
    const auto is_kept = [&](std::size_t n) {
      return n < general.words.size() && contains(kept, general.words[n].text);
    };
    std::vector<shell::word> words;
    for (std::size_t n = 0; n < general.words.size(); ++n)
      if (n < head || is_kept(n) || (is_kept(n + 1) && general.words[n].text.starts_with('-')))
        words.push_back(general.words[n]);
    general.words = std::move(words);
  }
  return spelled(general);
}

lead fix_for(const failure& failed, std::size_t event, std::string text) {
  return {.kind = fact_kind::fix,
          .text = std::move(text),
          .event = event,
          .source = source_type::tool_output,
          .subject = format("fix:{} {}", core_of(failed.goal).front(), failed.signatures.front()),
          .cues = {.errors = failed.signatures}};
}

lead changed_command(const failure& failed, const run& ran, const shell::command& retry,
                     const strings& added) {
  auto core = core_of(failed.goal);
  keep_first(core, 2);
  const auto plain =
      brief(failed.goal).size() < longest_error / 2 ? brief(failed.goal) : join(core, " ");
  auto found = fix_for(
      failed, ran.event,
      format("Use `{}`: `{}` fails with \"{}\".", brief(retry, added), plain, error_of(failed)));
  const bool concerns_the_program =
      missing_program.in(failed.ran.output) ||
      std::ranges::any_of(added, [](const auto& word) { return global_option.is(word); });
  found.value = join(added, " ");
  found.cues.commands = {concerns_the_program ? core.front() : join(core, " ")};
  found.cues.complies = {added.front().starts_with("cd ")
                             ? retry.text()
                             : added.front().substr(0, added.front().find('='))};
  if (std::ranges::any_of(added, [](const auto& word) { return evasion.is(word); }))
    found.doubted = doubt::skips_a_check;
  return found;
}

lead after_setup(const failure& failed, const run& ran, strings steps) {
  steps.erase(steps.begin(),
              steps.end() - static_cast<std::ptrdiff_t>(std::min(steps.size(), most_steps)));
  const auto goal = brief(failed.goal).size() < longest_error / 2 ? brief(failed.goal)
                                                                  : join(core_of(failed.goal), " ");
  auto found = fix_for(failed, ran.event,
                       format("When `{}` fails with \"{}\", run `{}` first.", goal,
                              error_of(failed), join(steps, "` and `")));
  found.value = join(steps, " ");
  return found;
}

bool works_from(std::span<const run> runs, const strings& added, const failure& failed) {
  return std::ranges::any_of(runs, [&](const run& ran) {
    return !ran.failed && std::ranges::any_of(ran.commands, [&](const shell::command& command) {
      return is_goal(command) && has_same_goal(failed, command) &&
             count_shared(added, additions_of(failed.goal, command)) == added.size();
    });
  });
}

/// Follows a failure to the first retry that gets past its error.
std::optional<lead> fix_of(const story& told, const failure& failed, std::span<const run> later) {
  for (std::size_t n = 0; n < later.size(); ++n) {
    const auto& ran = later[n];
    const auto retry = std::ranges::find_if(ran.commands, [&](const auto& command) {
      return is_goal(command) && has_same_goal(failed, command);
    });
    if (retry == ran.commands.end())
      continue;
    if (ran.failed && count_shared(failed.signatures, shell::error_signatures(ran.output)) > 0)
      return std::nullopt;  // That failure is followed in its own turn.
    const auto added = additions_of(failed.goal, *retry);
    const bool edited = told.edited_between(failed.ran.event, ran.event);
    const bool blames_code = wrong_code.in(join(failed.errors, "\n"));
    if (!added.empty()) {
      const bool only_options = added.front().starts_with('-');
      if ((edited && (only_options || blames_code)) ||
          (bad_usage.in(failed.errors.front()) && only_options) ||
          !works_from(later.subspan(n), added, failed))
        return std::nullopt;
      return changed_command(failed, ran, *retry, added);
    }
    const auto steps = setup_steps(later.first(n + 1), failed, *retry);
    const bool was_narrowed = !shell::complies(in_general(*retry).text(), failed.goal) ||
                              retry->words.size() != failed.goal.words.size();
    if (edited || steps.empty() || (was_narrowed && blames_code) ||
        !works_from(later.subspan(n), {}, failed))
      return std::nullopt;
    return after_setup(failed, ran, steps);
  }
  return std::nullopt;
}

}  // namespace

leads fixes_in(const story& told) {
  leads found;
  std::set<std::string> subjects;
  const std::span runs{told.runs};
  for (std::size_t n = 0; n < runs.size(); ++n) {
    const auto backwards = runs[n].commands | std::views::reverse;
    const auto goal = std::ranges::find_if(backwards, is_goal);
    if (!runs[n].failed || goal == backwards.end() ||
        std::ranges::any_of(core_of(*goal),
                            [](auto& word) { return scaffolds.is(word) && word != "init"; }))
      continue;
    const failure failed{runs[n], *goal, shell::error_lines(runs[n].output),
                         shell::error_signatures(runs[n].output)};
    if (failed.signatures.empty() || passing_trouble.in(failed.errors.front()))
      continue;
    const auto later = runs.subspan(n + 1, std::min(farthest_retry, runs.size() - n - 1));
    if (auto fix = fix_of(told, failed, later); fix && subjects.insert(fix->value).second)
      found.push_back(std::move(*fix));
  }
  return found;
}

}  // namespace gitmem::extract
