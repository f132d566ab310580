#include "pipeline/shell/command.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "config/embedded.hpp"
#include "config/limits.hpp"
#include "pipeline/shell/flags.hpp"
#include "pipeline/shell/scanner.hpp"

namespace gitmem::shell {
namespace {

using words_view = std::span<const word>;
using table = std::vector<std::string_view>;

bool is_variable(const word& item) {
  const auto name = std::string_view{item.typed}.substr(0, item.typed.find('='));
  return !name.empty() && name.size() < item.typed.size() &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

/// The words after the prefix that a line of a table describes, if they start with it.
std::optional<words_view> after_prefix(std::string_view entry, words_view words) {
  const auto bar = std::min(entry.find('|'), entry.size());
  const auto valued_options = split(entry.substr(bar), " |");
  std::size_t at = 0;
  for (const auto expected : split(entry.substr(0, bar))) {
    if (at >= words.size() || (at > 0 && expected != "_" && words[at].text != expected))
      return std::nullopt;
    for (++at; at < words.size() && words[at].text.starts_with('-');)
      at += contains(valued_options, words[at].text) ? 2U : 1U;
  }
  return at < words.size() ? std::optional{words.subspan(at)} : std::nullopt;
}

std::optional<words_view> inside(const table& prefixes, words_view words) {
  const auto program = program_name(words.front().text);
  for (const auto entry : prefixes)
    if (entry.substr(0, entry.find(' ')) == program)
      if (const auto rest = after_prefix(entry, words))
        return rest;
  return std::nullopt;
}

const table& wrappers() {
  static const auto entries = config::embedded_lines("shell/wrappers.txt");
  return entries;
}

/// `aws-vault exec prod -- CMD` and `op run -- CMD`. After `npm run test --` come arguments.
std::optional<words_view> after_separator(words_view words) {
  const auto separator = std::ranges::find(words, "--", &word::text);
  if (words.size() < 2 || words.end() - separator < 2 || separator[1].text.starts_with('-'))
    return std::nullopt;
  const auto program = program_name(words.front().text);
  const bool runs_a_script = contains(
      names("npm", "pnpm", "yarn", "bun", "cargo", "go", "dotnet", "bazel", "mise", "turbo"),
      program);
  const bool runs_a_program = words[1].text == "exec" || (words[1].text == "run" && !runs_a_script);
  return runs_a_program ? std::optional{words_view{separator + 1, words.end()}} : std::nullopt;
}

std::optional<words_view> inside_runner(words_view words) {
  static const auto runners = config::embedded_lines("shell/runners.txt");
  if (words.size() > 1 && is_variable(words.front()))
    return words.subspan(1);
  const auto known = inside(runners, words);
  return known ? known : after_separator(words);
}

/// The script of `bash -lc SCRIPT` and its like.
const word* inline_script(words_view words) {
  const auto program = program_name(words.front().text);
  const bool is_shell = program == "bash" || program == "sh" || program == "zsh";
  if (!is_shell || words.size() < 3)
    return nullptr;
  const auto& option = words[words.size() - 2].text;
  return option.starts_with('-') && option.ends_with('c') ? &words.back() : nullptr;
}

bool is_syntax(std::string_view first_word) {
  return contains(names("}", "fi", "done", "esac", "for", "case"), first_word);
}

command without_wrappers(words_view words) {
  command run;
  while (!words.empty()) {
    if (is_variable(words.front())) {
      run.variables.push_back(words.front());
      words = words.subspan(1);
    } else if (const auto rest = inside(wrappers(), words)) {
      words = *rest;
    } else {
      break;
    }
  }
  run.words.assign(words.begin(), words.end());
  return run;
}

/// A folder and variables are copied into every command that they hold for, which could take
/// memory by the square of a line's length. No real line comes near this budget.
class copy_budget {
 public:
  bool allows(std::size_t bytes) {
    const bool fits = bytes <= left_;
    left_ -= fits ? bytes : 0;
    return fits;
  }

 private:
  std::size_t left_ = 16 * limits::mb;
};

std::vector<command> parse(std::string_view line, std::size_t depth, copy_budget& budget) {
  std::vector<command> commands;
  std::string directory;
  auto previous = separator::end;
  for (const auto& simple : scan(line)) {
    if (commands.size() >= limits::shell_words)
      break;
    auto run = without_wrappers(simple.words);
    run.filters = std::exchange(previous, simple.next) == separator::pipe;
    run.status_hidden = simple.next != separator::end && simple.next != separator::and_then;
    run.writes_file = simple.writes_file;
    if (budget.allows(directory.size()))
      run.directory = directory;
    if (run.words.empty() || is_syntax(run.words.front().typed))
      continue;
    if (const auto& program = run.words.front().text; program == "cd" || program == "pushd") {
      directory = run.words.size() > 1 ? run.words.back().text : "~";
    } else if (const auto* script = inline_script(run.words);
               script && depth < limits::shell_nesting) {
      const auto inherited =
          run.variables.size() * sizeof(word) + command{run.variables}.text().size();
      for (auto& inner : parse(script->text, depth + 1, budget)) {
        if (budget.allows(inherited))
          inner.variables.insert(inner.variables.begin(), run.variables.begin(),
                                 run.variables.end());
        inner.status_hidden |= run.status_hidden;
        commands.push_back(std::move(inner));
      }
    } else {
      commands.push_back(std::move(run));
    }
  }
  return commands;
}

/// `--name=value` counts as `--name` and `value`, and `./path` as `path`.
std::vector<std::string_view> pieces_of(words_view words) {
  std::vector<std::string_view> pieces;
  for (const auto& item : words)
    for (const auto piece : split(item.text, "="))
      pieces.push_back(piece.starts_with("./") ? piece.substr(2) : piece);
  return pieces;
}

/// `flagged` is the program whose flags may be spelled otherwise, with its arguments.
bool has_all(words_view words, words_view wanted, words_view flagged) {
  const auto present = pieces_of(words);
  return std::ranges::all_of(pieces_of(wanted), [&](std::string_view piece) {
    return std::ranges::any_of(present,
                               [&](std::string_view given) {
                                 return given == piece || program_name(given) == piece;
                               }) ||
           has_flag(flagged, piece);
  });
}

std::vector<word> words_of(std::string_view pattern) {
  auto scanned = scan(pattern);
  return scanned.empty() ? std::vector<word>{} : std::move(scanned.front().words);
}

}  // namespace

std::string command::text() const {
  strings typed;
  for (const auto* part : {&variables, &words})
    for (const auto& item : *part)
      typed.push_back(item.typed);
  return join(typed, " ");
}

std::vector<command> parse(std::string_view line) {
  copy_budget budget;
  return parse(line, 0, budget);
}

std::string_view program_name(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  for (const auto versioned : names("python", "pip"))
    if (name.starts_with(versioned) && trim(name.substr(versioned.size()), "0123456789.").empty())
      return versioned;
  return name;
}

bool is_wrapper(std::string_view program) {
  return std::ranges::any_of(wrappers(), [&](std::string_view entry) {
    return entry.substr(0, entry.find(' ')) == program;
  });
}

std::span<const word> innermost(const command& run) {
  words_view words = run.words;
  while (const auto inner = inside_runner(words))
    words = *inner;
  return words;
}

bool matches(std::string_view pattern, const command& run) {
  const auto wanted = words_of(pattern);
  if (wanted.empty())
    return false;
  for (std::optional<words_view> layer{run.words}; layer; layer = inside_runner(*layer))
    if (program_name(layer->front().text) == program_name(wanted.front().text))
      return has_all(layer->subspan(1), words_view{wanted}.subspan(1), *layer);
  return false;
}

bool complies(std::string_view form, const command& run) {
  auto typed = run.variables;
  typed.insert(typed.end(), run.words.begin(), run.words.end());
  const auto wanted = words_of(form);
  return !wanted.empty() && has_all(typed, wanted, innermost(run));
}

bool narrows(std::string_view pattern, std::string_view form) {
  const auto covers = [](std::string_view whole, std::string_view part) {
    const command run{.words = words_of(whole)};
    return !run.words.empty() && complies(part, run);
  };
  return covers(pattern, form) && !covers(form, pattern);
}

bool is_triggered(const triggers& cues, const std::vector<command>& commands) {
  return std::ranges::any_of(commands, [&](const command& run) {
    return std::ranges::any_of(cues.commands, [&](const std::string& pattern) {
      return matches(pattern, run) && std::ranges::none_of(cues.complies, [&](auto& form) {
               return complies(form, run) && !narrows(pattern, form);
             });
    });
  });
}

}  // namespace gitmem::shell
