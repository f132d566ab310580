#include "pipeline/shell/flags.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "config/embedded.hpp"

namespace gitmem::shell {
namespace {

struct known_flag {
  std::vector<std::string_view> spellings;
  bool takes_value = false;
};

/// One flag, or any other word.
struct argument {
  word given;
  const known_flag* flag = nullptr;
};

/// The flags that one command knows.
class flag_table {
 public:
  explicit flag_table(std::span<const word> words) {
    static const auto lines = config::embedded_lines("shell/flags.txt");
    const auto program = program_name(words.front().text);
    for (const auto line : lines) {
      if (line.substr(0, line.find(' ')) != program)
        continue;
      const auto columns = split(line, "|");
      if (!has_subcommands(words, split(columns.front())))
        continue;
      for (const auto column : std::span{columns}.subspan(1))
        flags_.push_back({split(column, " _"), trim(column).ends_with('_')});
    }
  }

  /// With bundles taken apart. A flag's value is no flag, and nothing after `--` is.
  std::vector<argument> read(std::span<const word> words) const {
    std::vector<argument> arguments;
    bool has_ended = false;
    for (const auto& each : words) {
      const auto* last = arguments.empty() ? nullptr : arguments.back().flag;
      has_ended = has_ended || each.text == "--";
      auto parts = has_ended || (last != nullptr && last->takes_value) ? std::vector<argument>{}
                                                                       : taken_apart(each.text);
      if (parts.empty())
        parts.push_back({each});
      append_all(arguments, std::move(parts));
    }
    return arguments;
  }

  /// What a word stands for, if the arguments have all of that; otherwise nothing.
  std::vector<const known_flag*> found_in(const std::vector<argument>& arguments,
                                          std::string_view wanted) const {
    std::vector<const known_flag*> found;
    for (const auto& part : taken_apart(wanted)) {
      if (part.flag == nullptr || !contains(arguments, part.flag, &argument::flag))
        return {};
      found.push_back(part.flag);
    }
    return found;
  }

 private:
  const known_flag* find(std::string_view spelling) const {
    for (const auto& each : std::views::reverse(flags_))
      if (contains(each.spellings, spelling))
        return &each;
    return nullptr;
  }

  /// The known flags that a word starts with, and then what is left of it.
  std::vector<argument> taken_apart(std::string_view text) const {
    std::vector<argument> parts;
    const auto add = [&](std::string_view part, const known_flag* flag) {
      parts.push_back({{std::string{part}, std::string{part}}, flag});
    };
    const bool is_long = text.starts_with("--");
    auto rest = text.starts_with('-') ? text.substr(1) : std::string_view{};
    while (!rest.empty()) {
      const auto name = rest.substr(0, is_long ? rest.find('=') : 1);
      const auto spelling = std::string{"-"}.append(name);
      const auto* flag = find(spelling);
      if (flag == nullptr)
        break;
      add(spelling, flag);
      rest.remove_prefix(name.size());
      if (is_long || flag->takes_value)
        break;
    }
    if (!parts.empty() && !rest.empty())
      add(rest.substr(rest.starts_with('=') ? 1 : 0), nullptr);
    return parts;
  }

  /// They are the first operands, so `git stash push` is no `git push`, and `git -C app push` is.
  bool has_subcommands(std::span<const word> words,
                       const std::vector<std::string_view>& named) const {
    std::size_t met = 1;
    for (std::size_t at = 1; at < words.size() && met < named.size(); ++at) {
      const auto& text = words[at].text;
      if (const auto* flag = find(text); flag != nullptr && flag->takes_value)
        ++at;
      else if (!text.starts_with('-') && text != named[met++])
        return false;
    }
    return met == named.size();
  }

  std::vector<known_flag> flags_;
};

/// What looks like a flag in plain words, a glob or an expression such as `push\s--force`.
std::vector<std::string_view> flags_named_in(std::string_view pattern) {
  std::vector<std::string_view> named;
  for (const auto piece : split(pattern, " \t\\^$.*+?()[]{}|="))
    if (const auto dash = piece.find('-'); dash <= 1)
      named.push_back(piece.substr(dash));
  return named;
}

std::optional<command> with_spellings(const std::vector<std::string_view>& spellings,
                                      const command& run) {
  const auto inner = innermost(run);
  const flag_table known{inner};
  auto arguments = known.read(inner);
  bool differs = false;
  for (const auto spelling : spellings) {
    const auto meant = known.found_in(arguments, spelling);
    if (meant.empty() || contains(inner, spelling, &word::text))
      continue;
    const auto is_meant = [&](const argument& each) { return contains(meant, each.flag); };
    *std::ranges::find_if(arguments, is_meant) = {{std::string{spelling}, std::string{spelling}}};
    std::erase_if(arguments, is_meant);
    differs = true;
  }
  if (!differs)
    return std::nullopt;
  auto changed = run;
  changed.words.resize(run.words.size() - inner.size());
  for (auto& each : arguments)
    changed.words.push_back(std::move(each.given));
  return changed;
}

}  // namespace

bool has_flag(std::span<const word> words, std::string_view wanted) {
  if (!wanted.starts_with('-'))
    return false;
  const flag_table known{words};
  return !known.found_in(known.read(words), wanted).empty();
}

std::vector<command> respelled_for(std::string_view pattern, const std::vector<command>& commands) {
  const auto spellings = flags_named_in(pattern);
  std::vector<command> respelled;
  if (!spellings.empty())
    for (const auto& run : commands)
      if (auto changed = with_spellings(spellings, run))
        respelled.push_back(std::move(*changed));
  return respelled;
}

}  // namespace gitmem::shell
