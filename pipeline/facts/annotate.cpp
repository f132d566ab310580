#include "pipeline/facts/annotate.hpp"

#include <algorithm>
#include <cctype>
#include <deque>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/base/format.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/prose.hpp"
#include "pipeline/text/vocabulary.hpp"

namespace gitmem::facts {
namespace {

constexpr text::phrase subcommand{"subcommand"};
constexpr text::phrase rule_word{"rule-word"};
constexpr text::phrase this_project{"this-project"};

constexpr std::size_t longest_annotated = 2000;

/// A command as a text names it.
struct named_command {
  std::string command;
  bool forbidden = false;
  bool has_object = false;  ///< As in "never git commit the plans", which bans no command.
};

struct activity {
  activity(std::string_view expression, std::string_view list)
      : pattern{"(?i)" + std::string{trim(expression)}} {
    for (const auto command : split(list, ","))
      commands.emplace_back(trim(command));
  }

  RE2 pattern;
  strings commands;
};

std::deque<activity> read_activities() {
  std::deque<activity> activities;
  for (const auto line : config::embedded_lines("dream/activities.txt"))
    activities.emplace_back(line.substr(0, line.find("=>")), line.substr(line.find("=>") + 2));
  return activities;
}

/// Whether the part of the sentence around these bytes speaks against them.
bool is_forbidden(std::string_view text, std::size_t begin, std::size_t end) {
  std::size_t start = 0;
  for (auto next = text::aside_start.find(text); next && next->end <= begin;
       next = text::aside_start.find(text, next->end))
    start = next->end;
  const auto stop = text::aside_start.find(text, end).value_or(text::span{text.size()}).begin;
  return text::negation.in(text.substr(start, begin - start)) ||
         text::prohibited.in(text.substr(end, stop - end));
}

std::vector<named_command> mentions_in(std::string_view text, const strings& programs) {
  constexpr std::string_view punctuation = "`\"'(),;:.!";
  std::vector<named_command> mentions;
  const auto words = split(text);
  for (std::size_t n = 0; n < words.size(); ++n) {
    const auto program =
        words[n].substr(std::min(words[n].find_first_not_of("`\"'("), words[n].size()));
    const auto name = program.substr(0, program.find_last_not_of(punctuation) + 1);
    const bool opens_code = words[n].starts_with('`') && !contains(program, "`");
    const bool has_option =
        name == program && n + 1 < words.size() && words[n + 1].starts_with("--");
    if (name.empty() || !(text::known_program.is(name) || contains(programs, name) || opens_code ||
                          (has_option && !text::is_empty_word(name))))
      continue;
    const auto begin = static_cast<std::size_t>(words[n].data() - text.data());
    std::string command{name};
    const auto goes_on = [&] {
      const auto next = trim(words[n + 1], punctuation);
      return opens_code ? !contains(words[n].substr(1), "`")
                        : !contains(punctuation, words[n].substr(words[n].size() - 1)) &&
                              ((next.starts_with('-') && next.size() > 1) || subcommand.is(next));
    };
    while (n + 1 < words.size() && goes_on())
      command += ' ' + std::string{opens_code ? words[n + 1].substr(0, words[n + 1].find('`'))
                                              : trim(words[n + 1], punctuation)},
          ++n;
    const auto end = static_cast<std::size_t>(words[n].data() - text.data()) + words[n].size();
    const bool has_object = !opens_code && n + 1 < words.size() &&
                            std::isalpha(words[n].back() & 0xFF) != 0 &&
                            contains(names("the", "these", "those", "our"), words[n + 1]);
    mentions.push_back({std::move(command), is_forbidden(text, begin, end - 1), has_object});
  }
  return mentions;
}

/// A forbidden command brings its rule to mind; a required one does when it is run in another form.
void add_command_cues(fact& item, const strings& programs) {
  const auto mentions = mentions_in(item.text, programs);
  const bool forbids = std::ranges::any_of(mentions, &named_command::forbidden);
  for (const auto& [command, forbidden, has_object] : mentions) {
    const auto parsed = shell::parse(command);
    if (parsed.empty() || (forbidden && has_object))
      continue;
    const auto core = join(shell::core_of(parsed.back()), " ");
    if (forbidden) {
      add_once(item.cues.commands, command);
    } else if (forbids || core != command) {
      if (std::ranges::none_of(mentions, [&](const named_command& other) {
            return other.forbidden && other.command.starts_with(command);
          }))
        add_once(item.cues.complies, parsed.back().text());
      if (!forbids)
        add_once(item.cues.commands, core);
    } else if (contains(core, " ") || rule_word.in(item.text)) {
      add_once(item.cues.commands, core);
    }
  }
  // "Always run make with -j4": the option is what complies.
  if (!forbids && !item.cues.commands.empty() && item.cues.complies.empty())
    for (const auto word : split(item.text, " `,;"))
      if (word.size() > 1 && word.starts_with('-') &&
          !is_forbidden(item.text, static_cast<std::size_t>(word.data() - item.text.data()),
                        item.text.size()))
        add_once(item.cues.complies, trim(word, "."));
}

void add_activity_cues(fact& item) {
  static const auto activities = read_activities();
  for (const auto& [pattern, commands] : activities)
    if (item.cues.commands.empty() && RE2::PartialMatch(item.text, pattern))
      item.cues.commands = commands;
}

void add_path_cues(fact& item) {
  for (const auto word : split(item.text, " `\"'(),;")) {
    const auto name = word.substr(0, word.find_last_not_of(".:!") + 1);
    const auto values = text::values_in(name);
    const bool is_path = text::source_file.is(name) ||
                         (!values.empty() && values.front().shape == text::value_shape::path);
    if (is_path && !contains(name, ":") && name.find_first_of("~$-") != 0 &&
        (!name.starts_with('/') || name.starts_with("//")))
      add_once(item.cues.paths, trim(name.starts_with("./") ? name.substr(2) : name, "/"));
  }
}

}  // namespace

void annotate(fact& item) {
  annotate(item, {});
}

void annotate(fact& item, const strings& programs) {
  if (item.text.size() > longest_annotated)
    return;
  if (item.subject.empty()) {
    const text::statement said{text::statements_in(item.text).front()};
    item.subject = said.subject_key();
    item.value = item.subject.empty() ? "" : said.value_key();
  }
  if (item.kind == fact_kind::command || item.kind == fact_kind::fix)
    if (item.cues != triggers{})
      return;
  const bool can_govern = !item.kind || item.kind == fact_kind::rule ||
                          item.kind == fact_kind::decision || item.kind == fact_kind::command ||
                          item.kind == fact_kind::fix;
  if (can_govern && item.cues.commands.empty()) {
    add_command_cues(item, programs);
    if (item.kind == fact_kind::rule || rule_word.in(item.text))
      add_activity_cues(item);
  }
  if (item.cues.paths.empty())
    add_path_cues(item);
}

text::statement statement_of(const fact& item) {
  return text::statement{for_every_project(point_of(item.text))};
}

std::string for_every_project(std::string_view text) {
  const auto found = this_project.find(text);
  if (!found)
    return std::string{text};
  const auto before = trim(text.substr(0, found->begin), " ,");
  auto rest = before.empty() ? std::string{trim(text.substr(found->end), " ,:")}
                             : format("{}{}", before, text.substr(found->end));
  if (before.empty() && !rest.empty())
    rest.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(rest.front())));
  return rest;
}

bool is_rule(const fact& item) {
  return item.kind ? item.kind == fact_kind::rule : rule_word.in(for_every_project(item.text));
}

}  // namespace gitmem::facts
