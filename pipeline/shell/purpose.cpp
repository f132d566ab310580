#include "pipeline/shell/purpose.hpp"

#include <algorithm>
#include <cctype>

#include "messages/base/format.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/vocabulary.hpp"

namespace gitmem::shell {
namespace {

constexpr text::phrase inspection{"inspects"};
constexpr text::phrase looks{"looks"};
constexpr text::phrase edit{"edits"};
constexpr text::phrase chore{"chore"};
constexpr text::phrase inline_code{"inline-code"};
constexpr text::phrase test_filter{"test-filter"};
constexpr text::phrase interpreter{"interpreter"};
constexpr text::phrase config_file{"config-file"};
constexpr text::phrase takes_no_subcommand{"takes-no-subcommand"};

/// The first that fits is taken: `ruff format` formats, and `test:build` tests.
constexpr std::pair<purpose, text::phrase> purposes[] = {
    {purpose::format, text::phrase{"formats"}}, {purpose::type_check, text::phrase{"type-checks"}},
    {purpose::lint, text::phrase{"lints"}},     {purpose::test, text::phrase{"tests"}},
    {purpose::deploy, text::phrase{"deploys"}}, {purpose::build, text::phrase{"builds"}},
    {purpose::check, text::phrase{"checks"}}};

constexpr std::size_t most_core_words = 3;
constexpr std::size_t most_words_read = 12;

std::string line_of(std::span<const word> words) {
  std::string line{program_name(words.front().text)};
  for (const auto& word : words.subspan(1, std::min(words.size() - 1, most_words_read)))
    line += ' ' + one_line(head_bytes(word.text, 40));
  return line;
}

bool is_subcommand(std::string_view word) {
  return !word.empty() &&
         (std::isalpha(word.front() & 0xFF) || word.starts_with("//") || word.starts_with(':')) &&
         std::ranges::none_of(word, [](char c) { return contains("=$*\" ", {&c, 1}); }) &&
         (!contains(word, "/") || word.starts_with("//")) && !text::source_file.is(word);
}

/// The option takes the next word as its value, as far as can be told without knowing the program.
bool takes_value(std::string_view option) {
  return option.starts_with('-') && option != "--" && !contains(option, "=") &&
         !text::cosmetic_flag.is(option);
}

}  // namespace

bool inspects(const command& run) {
  constexpr std::size_t reach = 3;
  const auto words = innermost(run);
  const auto program = program_name(words.front().text);
  return run.filters || text::is_text_program(program) || program == "sed" ||
         inspection.is(program) || contains(run.text(), " --help") ||
         std::ranges::any_of(words.first(std::min(words.size(), reach)),
                             [](const word& word) { return looks.is(word.text); });
}

bool edits_files(const command& run) {
  return edit.is(line_of(run.words)) || (run.writes_file && !run.filters && inspects(run));
}

bool is_step(const command& run) {
  const auto line = line_of(innermost(run));
  const bool is_program =
      line.substr(0, line.find(' ')).find_first_of("$(=\"") == std::string::npos;
  return is_program && !inspects(run) && !edit.is(line) && !inline_code.is(line_of(run.words)) &&
         !inline_code.is(line);
}

bool is_goal(const command& run) {
  return is_step(run) && !chore.is(program_name(innermost(run).front().text));
}

std::optional<std::string> shown_file(const std::vector<command>& commands) {
  if (commands.empty() ||
      !std::ranges::all_of(commands.begin() + 1, commands.end(), &command::filters))
    return std::nullopt;
  const auto& run = commands.front();
  const auto is_file = [](const word& word) {
    return !word.text.starts_with('-') && !std::isdigit(word.text[0] & 0xFF);
  };
  const bool prints = contains(names("cat", "sed", "head", "tail", "nl"), run.words.front().text);
  if (!prints || edits_files(run) || std::ranges::count_if(run.words, is_file) != 2)
    return std::nullopt;
  return run.directory.empty() ? run.words.back().text
                               : format("{}/{}", run.directory, run.words.back().text);
}

strings core_of(const command& run) {
  const auto words = innermost(run);
  const auto program = program_name(words.front().text);
  strings core{std::string{program.substr(0, program.find('@', 1))}};
  if (takes_no_subcommand.is(core.front()))
    return core;
  for (std::size_t n = 1; n < words.size() && core.size() < most_core_words; ++n) {
    const auto& word = words[n].text;
    const bool is_script =
        core.size() == 1 && text::source_file.is(word) && interpreter.is(core.front());
    if (is_script)
      core.emplace_back(program_name(word));
    else if (word.starts_with('-') && core.size() == 1)
      n += takes_value(word) ? 1U : 0U;
    else if (!is_subcommand(word) || (word.starts_with("//") && words[n - 1].text != "run"))
      break;
    else if (word != "run" || core.size() > 1 || n + 1 == words.size() ||
             !is_subcommand(words[n + 1].text))
      core.push_back(word);
  }
  return core;
}

std::optional<purpose> purpose_of(const command& run) {
  auto core = core_of(run);
  keep_first(core, 2);
  if (core.size() > 1 && text::installs.is(core[1]))
    return std::nullopt;
  // `docker:build:worker` is one of many builds.
  if (core.size() > 1 && std::ranges::count(core[1], ':') > 1)
    return std::nullopt;
  return purpose_named_by(join(core, " ") + (contains(run.text(), " --build") ? " build" : ""));
}

std::optional<purpose> purpose_named_by(std::string_view words) {
  const auto parts = split(words, " -_:./");
  for (const auto& named : purposes)
    if (std::ranges::any_of(parts, [&](auto part) { return named.second.is(part); }))
      return named.first;
  return std::nullopt;
}

command in_general(command run) {
  const auto what = purpose_of(run);
  const bool takes_files = what && what != purpose::deploy && what != purpose::build;
  const auto fixed = run.words.size() - innermost(run).size() + 1;
  std::vector<word> kept{run.words.begin(), run.words.begin() + static_cast<std::ptrdiff_t>(fixed)};
  const auto core = core_of(run);
  for (std::size_t n = fixed; n < run.words.size(); ++n) {
    const auto& word = run.words[n].text;
    const auto option = std::string_view{word}.substr(0, word.find('='));
    const bool is_value = takes_value(run.words[n - 1].text) && config_file.is(word);
    if (what == purpose::test && test_filter.is(option))
      n += option == word ? 1U : 0U;
    else if (word == "--" ? n + 1 < run.words.size() : !text::cosmetic_flag.is(word))
      if (!takes_files || !text::source_file.is(word) || word.starts_with('-') || is_value ||
          contains(core, program_name(word)))
        kept.push_back(run.words[n]);
  }
  if (kept.size() > 1 && kept.back().text == "--")
    kept.pop_back();
  run.words = std::move(kept);
  return run;
}

std::string spelled(const command& run) {
  const bool is_subfolder = !run.directory.empty() && run.directory.find_first_of("/.-") != 0;
  return is_subfolder ? format("cd {} && {}", run.directory, run.text()) : run.text();
}

}  // namespace gitmem::shell
