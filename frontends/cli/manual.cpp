#include "config/version.hpp"
#include "frontends/cli/reference.hpp"

namespace gitmem::cli {
namespace {

std::string spelling_of(const flag_reference& flag) {
  const auto names = join(flag.names, ", ");
  return flag.is_argument() || flag.value.empty() ? names : format("{} {}", names, flag.value);
}

std::string synopsis_of(const command_reference& command) {
  auto words = command.info.path;
  for (const auto& flag : command.flags)
    if (flag.is_argument())
      words += ' ' + flag.names.front();
  return words;
}

/// A command stands with its parent, whatever its own group.
std::vector<const command_reference*> commands_in(std::size_t group,
                                                  const std::vector<command_reference>& commands) {
  std::vector<const command_reference*> found;
  for (const auto& top : commands)
    if (static_cast<std::size_t>(top.info.group) == group && !contains(top.info.path, " "))
      for (const auto& each : commands)
        if (split(each.info.path).front() == top.info.path)
          found.push_back(&each);
  return found;
}

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string roff_flags(const std::vector<flag_reference>& flags) {
  std::string text;
  for (const auto& flag : flags)
    text += format(".TP\n\\fB{}\\fR\n{}\n", roff(spelling_of(flag)), roff(flag.help));
  return text;
}

std::string markdown_flags(const std::vector<flag_reference>& flags) {
  std::string text;
  for (const auto& flag : flags)
    text += format("- `{}`: {}\n", spelling_of(flag), flag.help);
  return text.empty() ? text : text + '\n';
}

}  // namespace

std::string man_page(const std::vector<command_reference>& commands) {
  auto page = format(
      ".TH GITMEM 1 \"\" \"gitmem {}\"\n.SH NAME\ngitmem \\- one memory, kept in git, for all your "
      "coding agents\n.SH SYNOPSIS\n.B gitmem\n.I COMMAND\n.RI [ OPTIONS ]\n.SH OPTIONS\n{}",
      config::version(), roff_flags(common_flags()));
  for (std::size_t group = 0; group < group_titles.size(); ++group) {
    page += format(".SH {}\n", group_titles.at(group));
    for (const auto* command : commands_in(group, commands))
      page += format(".SS {}\n{}\n{}.PP\n.EX\n{}\n.EE\n", roff(synopsis_of(*command)),
                     roff(command->info.summary), roff_flags(command->flags),
                     roff(command->info.example));
  }
  return page +
         ".SH ENVIRONMENT\n.TP\n.B UMX_HOME\nWhere memory is kept; by default \\fI~/.umx\\fR.\n"
         ".TP\n.B UMX_DAEMON\nSet to \\fBoff\\fR to do without the background process.\n"
         ".SH EXIT STATUS\n0 for success, 1 for failure, 2 for wrong usage.";
}

std::string markdown_reference(const std::vector<command_reference>& commands) {
  auto page = "# Commands\n\n`gitmem manual` prints this page. Every command takes:\n\n" +
              markdown_flags(common_flags());
  for (std::size_t group = 0; group < group_titles.size(); ++group) {
    page += format("## {}\n\n", group_titles.at(group));
    for (const auto* command : commands_in(group, commands)) {
      const auto& example = command->info.example;
      page +=
          format("### {}\n\n{}{}\n\n{}", synopsis_of(*command), command->info.summary,
                 example.empty() ? "." : format(": `{}`", example), markdown_flags(command->flags));
    }
  }
  return std::string{trim(page)};
}

}  // namespace gitmem::cli
