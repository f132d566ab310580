#include "pipeline/facts/command_rules.hpp"

#include <algorithm>
#include <cctype>

#include "config/embedded.hpp"
#include "messages/model/fact.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/text/words.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::facts {
namespace {

using text::piece;
using text::pieces_of;

bool is_flag(std::string_view word) {
  return (word.size() > 1 && word.starts_with('-') && word != "--") ||
         (contains(word, "=") && std::isupper(static_cast<unsigned char>(word.front())) != 0);
}

/// The command as a fact would name it.
struct invocation {
  const shell::command& run;
  std::string_view program;
  std::string_view subcommand;

  explicit invocation(const shell::command& typed) : run{typed} {
    const auto words = shell::innermost(typed);
    program = shell::program_name(words.front().text);
    const auto next = std::ranges::find_if(
        words.subspan(1), [](const shell::word& each) { return !is_flag(each.text); });
    if (next != words.end())
      subcommand = next->text;
  }
};

/// "Run the linter before you commit" is about `git commit`.
bool is_due_before(const std::vector<piece>& pieces, const invocation& call) {
  constexpr std::size_t reach = 3;
  const auto action =
      storage::terms_of(text::is_busy_program(call.program) ? call.subcommand : call.program);
  for (std::size_t at = 0; at < pieces.size() && action.size() == 1; ++at)
    if (lower(pieces[at].text) == "before")
      for (auto n = at + 1; n <= at + reach && n < pieces.size(); ++n)
        if (contains(storage::terms_of(pieces[n].text), action.front()))
          return true;
  return false;
}

/// What the commands in backticks say of this one: nothing, that it complies, or that it does not.
std::optional<bool> breaks_quoted_command(const std::vector<piece>& pieces,
                                          const invocation& call) {
  strings banned;
  strings advised;
  for (const auto& [text, code, denied] : pieces) {
    const auto quoted = code ? shell::parse(text) : std::vector<shell::command>{};
    if (quoted.empty())
      continue;
    const invocation named{quoted.back()};
    const auto size = named.run.variables.size() + named.run.words.size();
    const bool by_subcommand = text::is_busy_program(named.program) && !named.subcommand.empty();
    if (denied) {
      if (shell::matches(named.run.text(), call.run))
        banned.push_back(named.run.text());
    } else if (named.program == call.program && size > (by_subcommand ? 2 : 1) &&
               (!by_subcommand || named.subcommand == call.subcommand)) {
      advised.push_back(named.run.text());
    }
  }
  if (banned.empty() && advised.empty())
    return std::nullopt;
  return std::ranges::none_of(advised, [&](const std::string& form) {
    return shell::complies(form, call.run) &&
           std::ranges::none_of(banned, [&](auto& ban) { return shell::narrows(ban, form); });
  });
}

/// The same for flags that stand by themselves in the text.
std::optional<bool> breaks_flags(const std::vector<piece>& pieces, const invocation& call) {
  std::optional<bool> broken;
  for (const auto& each : pieces)
    if (is_flag(each.text))
      broken = broken.value_or(false) || shell::complies(each.text, call.run) == each.denied;
  return broken;
}

enum class naming { none, program, with_subcommand };

naming naming_of(const std::vector<piece>& pieces, const invocation& call) {
  constexpr auto leads_a_program =
      names("run", "use", "call", "invoke", "to", "for", "bare", "plain");
  const bool is_also_a_word = text::is_plain(call.program) || text::is_stop_word(call.program);
  auto found = naming::none;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    const auto words = split(pieces[at].text);
    if (words.empty() || lower(shell::program_name(words.front())) != call.program)
      continue;
    const auto next =
        words.size() > 1 ? words[1] : (at + 1 < pieces.size() ? pieces[at + 1].text : "");
    if (!next.empty() && next == call.subcommand)
      return naming::with_subcommand;
    const bool names_another_subcommand = words.size() > 1 && !is_flag(next);
    if (!names_another_subcommand && next != "sure" &&
        (!is_also_a_word || pieces[at].code || is_flag(next) || next == "needs" ||
         (at > 0 && contains(leads_a_program, lower(pieces[at - 1].text)))))
      found = naming::program;
  }
  return found;
}

/// "Never use npm".
bool forbids_program(const std::vector<piece>& pieces, const invocation& call) {
  for (std::size_t at = 0; at < pieces.size(); ++at)
    if (pieces[at].denied && lower(pieces[at].text) == call.program &&
        (at + 1 == pieces.size() || !pieces[at + 1].denied ||
         text::is_stop_word(pieces[at + 1].text)))
      return true;
  return false;
}

bool looks_like_code(std::string_view word) {
  constexpr std::size_t shortest = 4;
  return word.size() >= shortest &&
         (is_flag(word) || word.find_first_of("0123456789/_") != std::string_view::npos ||
          (contains(word, ".") && word.size() > shortest));
}

}  // namespace

bool speaks_of(std::string_view text, const shell::command& run) {
  const auto pieces = pieces_of(text);
  const invocation call{run};
  if (const auto broken = breaks_quoted_command(pieces, call))
    return *broken;
  if (text::is_text_program(call.program))
    return false;
  if (is_due_before(pieces, call))
    return true;
  const auto named = naming_of(pieces, call);
  if (named == naming::none)
    return false;
  if (const auto broken = breaks_flags(pieces, call))
    return *broken;
  return named == naming::with_subcommand || !text::is_busy_program(call.program) ||
         forbids_program(pieces, call);
}

std::string_view activity_of(const shell::command& run) {
  static const auto activities = config::embedded_lines("recall/activities.txt");
  const auto program = invocation{run}.program;
  for (const auto line : activities)
    if (const auto bar = line.find('|');
        line.starts_with(program) && shell::matches(line.substr(0, bar), run))
      return trim(line.substr(bar + 1));
  return {};
}

bool governs(const fact& item, const shell::command& run) {
  const auto pieces = pieces_of(item.text);
  const auto activity = storage::terms_of(activity_of(run));
  const bool is_rule = item.kind == fact_kind::rule || (!item.kind && reads_as_a_rule(item.text));
  // Any other fact has to open with the activity, as in "Branches are named …".
  const auto terms = storage::terms_of(is_rule || pieces.empty() ? std::string_view{item.text}
                                                                 : pieces.front().text);
  const invocation call{run};
  return std::ranges::find_first_of(terms, activity) != terms.end() &&
         breaks_quoted_command(pieces, call).value_or(true) &&
         breaks_flags(pieces, call).value_or(true);
}

strings signs_of_use(const fact& item) {
  // Agents found these commands, and will again, without being told.
  if (item.kind == fact_kind::command && is_dreamed(item))
    return {};
  auto signs = item.cues.complies;
  if (item.kind == fact_kind::fix && !item.cues.errors.empty())
    return signs;
  for (const auto& [text, code, denied] : pieces_of(item.text))
    if (!denied && (code || looks_like_code(text)) &&
        (item.kind == fact_kind::command || !contains(item.cues.commands, text)))
      add_once(signs, text);
  return signs;
}

}  // namespace gitmem::facts
