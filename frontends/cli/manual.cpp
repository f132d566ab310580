#include "frontends/cli/manual.hpp"

#include <algorithm>

#include "config/version.hpp"
#include "frontends/cli/parser/reference.hpp"

namespace gitmem::cli {
namespace {

std::string spelling_of(const flag_reference& flag) {
  const auto names = join(flag.names, ", ");
  return flag.is_argument() || flag.value.empty() ? names : format("{} {}", names, flag.value);
}

std::string synopsis_of(const command_reference& command) {
  auto words = command.info.path;
  for (const auto& flag : command.flags)
    if (const auto& name = flag.names.front(); !flag.is_argument() && flag.is_required)
      words += format(" {} {}", name, flag.value);
    else if (flag.is_argument() && !contains(command.info.path, name))
      words += flag.is_required ? ' ' + name : format(" [{}]", name);
  return words;
}

/// The words that the members have where their family's pattern has a capital one.
std::vector<flag_reference> placeholders_of(const std::vector<command_reference>& members) {
  std::vector<flag_reference> placeholders;
  const auto pattern = split(members.front().info.family.value().pattern);
  for (std::size_t n = 0; n < pattern.size(); ++n) {
    strings words;
    for (const auto& member : members)
      add_once(words, split(member.info.path).at(n));
    if (words.front() != pattern[n])
      placeholders.push_back({.names = {std::string{pattern[n]}}, .help = join(words, ", ")});
  }
  return placeholders;
}

/// One entry for a whole family. A flag that not all members have says which do.
command_reference folded(const std::vector<command_reference>& members) {
  const auto& first = members.front().info;
  const auto& [pattern, summary] = first.family.value();
  command_reference entry{{pattern, first.group, summary, first.example}, placeholders_of(members)};
  strings seen;
  for (const auto& member : members)
    for (auto flag : member.flags) {
      if (contains(seen, flag.names.front()))
        continue;
      seen.push_back(flag.names.front());
      strings owners;
      for (const auto& other : members)
        if (std::ranges::any_of(other.flags,
                                [&](const auto& its) { return its.names.front() == seen.back(); }))
          owners.push_back(other.info.path);
      if (owners.size() < members.size())
        flag.help += format(" (only in {})", join(owners, " and "));
      entry.flags.push_back(std::move(flag));
    }
  return entry;
}

/// A command stands with its parent, whatever its own group.
std::vector<command_reference> entries_in(std::size_t group,
                                          const std::vector<command_reference>& commands) {
  std::vector<command_reference> entries;
  const auto add = [&](const command_reference& command) {
    const auto& family = command.info.family;
    if (!family)
      return entries.push_back(command);
    auto members = commands;
    std::erase_if(members, [&](const auto& other) {
      return !other.info.family || other.info.family->pattern != family->pattern;
    });
    if (members.front().info.path == command.info.path)
      entries.push_back(folded(members));
  };
  for (const auto& top : commands)
    if (static_cast<std::size_t>(top.info.group) == group && !contains(top.info.path, " "))
      for (const auto& each : commands)
        if (split(each.info.path).front() == top.info.path)
          add(each);
  return entries;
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

std::string code_span(std::string_view text) {
  return contains(text, "`") ? format("`` {} ``", text) : format("`{}`", text);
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
    for (const auto& entry : entries_in(group, commands))
      page += format(".SS {}\n{}\n{}.PP\n.EX\n{}\n.EE\n", roff(synopsis_of(entry)),
                     roff(entry.info.summary), roff_flags(entry.flags), roff(entry.info.example));
  }
  return page +
         ".SH ENVIRONMENT\n.TP\n.B UMX_HOME\nWhere memory is kept; by default \\fI~/.umx\\fR.\n"
         ".TP\n.B UMX_DAEMON\nSet to \\fBoff\\fR to do without the background process.\n"
         ".TP\n.B UMX_NOW\nAn ISO time that stands in for the clock.\n"
         ".SH FILES\n.TP\n.I ~/.umx/config.yaml\nThe settings; \\fBgitmem config list\\fR explains "
         "them.\n"
         ".TP\n.I ~/.umx/projects/\nOne git repository of memory for each project.\n"
         ".TP\n.I ~/.umx/user/\nThe facts that hold in every project.\n"
         ".SH EXIT STATUS\n0 for success, 1 for failure, 2 for wrong usage.";
}

std::string markdown_reference(const std::vector<command_reference>& commands) {
  auto page = "# Commands\n\n`gitmem manual` prints this page. Every command takes:\n\n" +
              markdown_flags(common_flags());
  for (std::size_t group = 0; group < group_titles.size(); ++group) {
    page += format("## {}\n\n", group_titles.at(group));
    for (const auto& entry : entries_in(group, commands))
      page += format("### {}\n\n{}: {}\n\n{}", synopsis_of(entry), entry.info.summary,
                     code_span(entry.info.example), markdown_flags(entry.flags));
  }
  return std::string{trim(page)};
}

}  // namespace gitmem::cli
