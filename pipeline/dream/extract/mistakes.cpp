#include <algorithm>

#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/dream/extract/failure.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/vocabulary.hpp"

// Failures that an agent could have avoided, each as the fact that it would make.
namespace gitmem::dream::extract {
namespace {

constexpr text::phrase always_installed{"always-installed"};

constexpr std::size_t longest_error = 110;
constexpr std::size_t longest_argument = 50;
constexpr double without_a_cure = 0.5;

/// An error's point is at its end more often than at its start, which names files and callers.
std::string excerpt_of_error(std::string_view line, const episodes::story& told) {
  auto error = text::without_local_paths(line, told.source.meta.cwd);
  if (told.source.meta.cwd.size() > 1)
    error = replace_all(error, told.source.meta.cwd, ".");
  for (auto colon = error.find(": "); error.size() > longest_error && colon != std::string::npos &&
                                      !shell::avoidable_error(error.substr(colon + 2)).empty();
       colon = error.find(": "))
    error.erase(0, colon + 2);
  return shorten(error, longest_error);
}

std::string advice_of(const failure& failed, const std::optional<cure>& found,
                      const episodes::story& told) {
  const auto error = excerpt_of_error(failed.error, told);
  const auto wrong = shorten(text::without_local_paths(wrong_part(failed), told.source.meta.cwd),
                             longest_argument + longest_argument);
  if (!found)
    return format("`{}` fails with \"{}\".", wrong, error);
  switch (found->how) {
    case cure::kind::other_command:
      return format("Use `{}`: `{}` fails with \"{}\".", found->command, wrong, error);
    case cure::kind::quoting:
      return format("Quote arguments that have `*` or `[`: unquoted, one fails with \"{}\".",
                    error);
    case cure::kind::leaving_out:
      return format("`{}` fails with \"{}\"; leave `{}` out.", wrong, error, split(wrong).back());
    case cure::kind::set_up:
      break;
  }
  return format("When `{}` fails with \"{}\", run `{}` first.", wrong, error, found->command);
}

bool names_one_path(const failure& failed, const std::optional<cure>& found) {
  return failed.wrong_word != nullptr && !failed.wrong_word->text.starts_with('-') &&
         failed.wrong_word->text.find_first_of("/*") != std::string::npos &&
         !(found && found->how == cure::kind::quoting);
}

/// Most errors are the same whatever path they name. One about a wrong path is not.
std::string signature_of(const failure& failed, const std::optional<cure>& found) {
  if (found && found->how == cure::kind::quoting)
    return shell::signature_of_kind(failed.error);
  return names_one_path(failed, found) ? shell::exact_signature_of(failed.error)
                                       : shell::signature_of(failed.error);
}

/// A warning ahead of a command is worth giving only where that very command is sure to fail.
triggers cues_of(const failure& failed, const std::optional<cure>& found) {
  triggers cues;
  if (found)  // Without a cure, the fact would only repeat the error.
    cues.errors = {signature_of(failed, found)};
  const bool is_an_option = failed.wrong_word != nullptr &&
                            failed.wrong_word->text.starts_with('-') &&
                            (!found || found->how != cure::kind::quoting);
  const bool is_replaced = failed.wrong_word == nullptr && found && !found->sign.empty() &&
                           found->how == cure::kind::other_command &&
                           !contains(found->command, "…");
  if (is_an_option || (is_replaced && failed.culprit.directory.empty()))
    cues.commands = {wrong_part(failed)};
  if (found)
    add_once(cues.complies, found->sign);
  return cues;
}

/// The same command also worked as it was, so the failure had another cause.
bool worked_as_it_was(const failure& failed, const episodes::story& told) {
  if (!failed.missing_program.empty() &&
      failed.missing_program != failed.culprit.words.front().text)
    return false;
  return std::ranges::any_of(told.runs, [&](const episodes::run& ran) {
    return ran.worked && std::ranges::any_of(ran.commands, [&](const shell::command& command) {
             return command.directory == failed.culprit.directory &&
                    command.text() == failed.culprit.text();
           });
  });
}

/// Looking for a file that is not there, trying out the project's own program, and a program that
/// the session found at other times.
bool teaches_nothing(const failure& failed, const episodes::story& told) {
  const auto& program = failed.culprit.words.front().text;
  if (failed.wrong_word != nullptr && !failed.wrong_word->text.starts_with('-'))
    return text::is_text_program(program);
  if (failed.wrong_word != nullptr)
    return program.starts_with("./") ||
           (shell::core_of(failed.culprit).back() == "run" && !shell::purpose_of(failed.culprit));
  if (always_installed.is(failed.missing_program))
    return true;  // The shell had lost its PATH.
  return std::ranges::any_of(told.runs, [&](const episodes::run& ran) {
    return ran.worked && ran.event < failed.ran.event && !failed.missing_program.empty() &&
           ran.commands.size() == 1 &&
           ran.commands.front().words.front().text == failed.missing_program;
  });
}

}  // namespace

std::string as_intermittent(std::string_view advice) {
  return replace_all(advice, "` fails with \"", "` sometimes fails with \"");
}

std::set<std::string> what_worked_in(const episodes::story& told) {
  std::set<std::string> forms;
  for (const auto& ran : told.runs)
    for (const auto& command : ran.commands)
      if (ran.worked) {
        forms.insert(command.words.front().text);
        forms.insert(shell::spelled(shell::in_general(command)));
        if (shell::innermost(command).size() == command.words.size() && command.directory.empty())
          forms.insert(join(shell::core_of(command), " "));
      }
  return forms;
}

std::vector<sighting> mistakes_in(const episodes::story& told) {
  std::vector<sighting> found;
  for (const auto& ran : told.runs) {
    const auto failed = failure_of(ran, told.source.events[ran.event].command);
    if (!failed)
      continue;
    auto remedy = cure_of(*failed, told);
    if (remedy && remedy->how == cure::kind::other_command && worked_as_it_was(*failed, told))
      remedy.reset();
    const bool is_quoting = remedy && remedy->how == cure::kind::quoting;
    if ((!remedy && !failed->is_avoidable) || (!is_quoting && teaches_nothing(*failed, told)))
      continue;
    sighting mistake{
        .kind = fact_kind::fix,
        .seen = told.evidence_at(ran.event),
        .text = advice_of(*failed, remedy, told),
        .key = signature_of(*failed, remedy),
        .weight = remedy && !names_one_path(*failed, remedy) ? 1 : without_a_cure,
        .cues = cues_of(*failed, remedy),
        .tried = remedy && remedy->how == cure::kind::set_up ? "" : wrong_part(*failed)};
    if (!remedy && worked_as_it_was(*failed, told))
      mistake.worked_in = {told.source.meta.id};
    const auto earlier = std::ranges::find(found, mistake.key, &sighting::key);
    if (earlier == found.end())
      found.push_back(std::move(mistake));
    else if (earlier->weight < mistake.weight)
      *earlier = std::move(mistake);
  }
  return found;
}

}  // namespace gitmem::dream::extract
