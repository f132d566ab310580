#include <algorithm>
#include <map>

#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/goal.hpp"
#include "pipeline/extract/phrase.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase reports_success{"reports-success"};
constexpr phrase task_runner{"task-runner"};
constexpr phrase of_one_use{"of-one-use"};
constexpr phrase still_running{"still-running"};

constexpr std::pair<purpose, phrase> outcomes[] = {{purpose::test, phrase{"says-tested"}},
                                                   {purpose::lint, phrase{"says-linted"}},
                                                   {purpose::deploy, phrase{"says-deployed"}},
                                                   {purpose::build, phrase{"says-built"}}};

constexpr std::size_t most_commands = 4;
constexpr std::size_t uses_of_a_habit = 3;
constexpr std::size_t longest_command = 160;
constexpr std::size_t summary_bytes = 400;

struct use {
  shell::command general;
  std::optional<purpose> what;
  std::size_t event = 0;
  bool is_the_projects = false;  ///< By its words. Any other has to prove that by recurring.
};

bool is_for_one_use(std::string_view command) {
  return command.size() > longest_command || of_one_use.in(command);
}

std::string_view wording_for(std::optional<purpose> what) {
  constexpr auto wordings =
      names("Type-check with", "Lint with", "Run the tests with", "Format with", "Deploy with",
            "Build with", "Check with", "Start it with");
  return what ? wordings.at(static_cast<std::size_t>(*what)) : "Seen to work:";
}

/// The user objected right afterwards, and named the program.
bool was_rebuked(const story& told, const run& ran, const strings& core) {
  const auto* next = told.after(told.turn_at(ran.event));
  return next != nullptr && (next->objects || negation.in(next->prompt)) &&
         std::ranges::any_of(next->said, [&](const clause& said) {
           return contains(said.words.text(), join(core, " ")) &&
                  (negation.in(said.words.own_words()) || prohibited.in(said.words.own_words()));
         });
}

/// What a command of unknown name was for, by its output or by what the agent said next.
std::optional<purpose> purpose_by_outcome(const story& told, const run& ran) {
  if (reports_success.in(tail_bytes(ran.output, summary_bytes)))
    return purpose::test;
  const auto& current = told.turn_at(ran.event);
  const auto reply = std::ranges::upper_bound(current.replies, ran.event, {}, &sentence::event);
  const bool is_only_run = std::ranges::none_of(told.runs_of(current), [&](const run& other) {
    return &other != &ran && std::ranges::any_of(other.commands, is_goal);
  });
  if (reply == current.replies.end() || !is_only_run || negation.in(reply->words.own_words()))
    return std::nullopt;
  for (const auto& [what, words] : outcomes)
    if (words.in(reply->words.own_words()))
      return what;
  return std::nullopt;
}

std::optional<use> use_of(const story& told, const run& ran, const shell::command& command) {
  if (!is_goal(command))
    return std::nullopt;
  use found{in_general(command), purpose_of(command), ran.event};
  const auto core = core_of(command);
  const auto text = found.general.text();
  if (!found.what && std::ranges::count_if(ran.commands, is_goal) == 1)
    found.what = purpose_by_outcome(told, ran);
  const bool is_setup = core.size() > 1 && installs.is(core[1]);

  const bool is_unproven =
      found.what != purpose::serve && still_running.in(head_bytes(ran.output, summary_bytes));
  found.is_the_projects = found.what || (!is_setup && task_runner.is(text) && core.size() > 1);
  if ((!found.what && (is_setup || core.size() < 2)) || is_unproven ||
      (found.is_the_projects && is_for_one_use(text)) || was_rebuked(told, ran, core))
    return std::nullopt;
  return found;
}

/// `npm test` and `pnpm test` do one job in two ways.
std::string subject_of(const shell::command& command) {
  auto core = core_of(command);
  if (package_manager.is(core.front()))
    core.front() = "script";
  const auto place = spelled(command) == command.text() ? "" : command.directory + ' ';
  return format("command:{}{}", place, join(core, " "));
}

/// The form that was used most often, and of those the first. Of a command that is known only by
/// recurring, the words that all its uses start with.
use usual_form(const std::vector<use>& uses) {
  std::map<std::string, int> counts;
  for (const auto& item : uses)
    ++counts[item.general.text()];
  auto usual = *std::ranges::max_element(
      uses, {}, [&](const use& item) { return counts[item.general.text()]; });
  auto& words = usual.general.words;
  if (!usual.is_the_projects)
    for (const auto& item : uses)
      if (item.general.words.front().text == words.front().text)
        words.erase(std::ranges::mismatch(words, item.general.words, {}, &shell::word::text,
                                          &shell::word::text)
                        .in1,
                    words.end());
  return usual;
}

}  // namespace

leads commands_in(const story& told) {
  std::map<std::string, std::vector<use>> by_subject;
  for (const auto& ran : told.runs)
    for (const auto& command : ran.commands)
      if (auto found = ran.failed ? std::nullopt : use_of(told, ran, command))
        by_subject[subject_of(command)].push_back(std::move(*found));

  std::vector<const std::vector<use>*> ranked;
  for (const auto& [subject, uses] : by_subject)
    if (uses.front().is_the_projects ||
        (uses.size() >= uses_of_a_habit && !is_for_one_use(usual_form(uses).general.text())))
      ranked.push_back(&uses);
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto* uses) {
    return std::pair{uses->front().what.has_value(), uses->size()};
  });
  keep_first(ranked, most_commands);

  leads found;
  for (const auto* uses : ranked) {
    const auto usual = usual_form(*uses);
    const auto& command = usual.general;
    found.push_back(
        {.kind = fact_kind::command,
         .text = format("{} `{}`.", wording_for(usual.what), spelled(command)),
         .event = usual.event,
         .source = source_type::tool_output,
         .subject = subject_of(command),
         .value = std::string{shell::program_name(command.words.front().text)},
         .cues = {.commands = {join(core_of(command), " ")}, .complies = {command.text()}}});
  }
  return found;
}

}  // namespace gitmem::extract
