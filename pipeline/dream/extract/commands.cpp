#include <algorithm>

#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "storage/os/files.hpp"

// The commands that built, tested or checked the whole project, and worked.
namespace gitmem::dream::extract {
namespace {

constexpr text::phrase checks_nothing{"evasion"};
constexpr text::phrase narrows{"narrows"};

constexpr std::size_t longest_command = 100;

/// The person objected right afterwards, and named the command.
bool was_rebuked(const episodes::story& told, const episodes::run& ran,
                 const shell::command& command) {
  const auto* next = told.after(told.turn_at(ran.event));
  return next != nullptr && std::ranges::any_of(next->said, [&](const text::message_part& said) {
           return contains(said.words.text(), join(shell::core_of(command), " ")) &&
                  (text::negation.in(said.words.own_words()) ||
                   text::prohibited.in(said.words.own_words()));
         });
}

/// Whether an operand picks out a package or a test, unlike `./...` or a folder at the top.
bool is_narrowed(const shell::command& general, const fs::path& checkout) {
  auto core = shell::core_of(general);
  keep_first(core, 2);
  const auto words = shell::innermost(general);
  for (std::size_t n = 1; n < words.size(); ++n) {
    const auto& word = words[n].text;
    const auto operand = trim(word, "./");
    if (word.starts_with('-') || word == "run" || operand.empty() ||
        contains(core, shell::program_name(word)))
      continue;
    const bool is_value = words[n - 1].text.starts_with('-') && words[n - 1].text != "--";
    const bool is_top_folder =
        !word.starts_with("./") && storage::is_folder(checkout / general.directory / operand);
    if (contains(operand, "/") || contains(operand, "::") ||
        (!is_value && !is_top_folder && !shell::purpose_named_by(word)))
      return true;
  }
  return false;
}

bool picks_a_package(const shell::command& run) {
  return std::ranges::any_of(run.words,
                             [](const shell::word& word) { return narrows.is(word.text); });
}

bool is_for_every_use(const shell::command& general, const episodes::story& told) {
  const auto text = shell::spelled(general);
  const bool has_its_folder =
      general.directory.empty() ||
      (text != general.text() && storage::is_folder(told.checkout / general.directory));
  return has_its_folder && text.size() <= longest_command && !text::of_one_use.in(text) &&
         !is_narrowed(general, told.checkout) &&
         std::ranges::none_of(general.words, [&](const shell::word& word) {
           return checks_nothing.is(word.text) &&
                  shell::purpose_of(general) != shell::purpose::format;
         });
}

}  // namespace

std::vector<sighting> commands_in(const episodes::story& told) {
  std::vector<sighting> found;
  for (const auto& ran : told.runs)
    for (const auto& command : ran.commands) {
      const auto what =
          ran.worked && shell::is_goal(command) ? shell::purpose_of(command) : std::nullopt;
      if (!what)
        continue;
      const auto general = shell::in_general(command);
      // Test runners find their files by themselves, and other tools may wait for input.
      if (what != shell::purpose::test &&
          std::ranges::any_of(command.words, [&](const shell::word& word) {
            return text::source_file.is(word.text) &&
                   !contains(general.words, word.text, &shell::word::text);
          }))
        continue;
      auto text = shell::spelled(general);
      if (!contains(found, text, &sighting::text) && is_for_every_use(general, told) &&
          !picks_a_package(command) && !was_rebuked(told, ran, command))
        found.push_back({.kind = fact_kind::command,
                         .seen = told.evidence_at(ran.event),
                         .text = std::move(text),
                         .key = std::string{name(*what)}});
    }
  return found;
}

}  // namespace gitmem::dream::extract
