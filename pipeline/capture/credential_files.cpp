#include "pipeline/capture/credential_files.hpp"

#include <algorithm>
#include <functional>

#include <fnmatch.h>
#include <re2/re2.h>

#include "pipeline/code_history/policy.hpp"
#include "pipeline/redact/values.hpp"
#include "pipeline/shell/command.hpp"

namespace gitmem::capture {
namespace {

constexpr std::string_view withheld_value = "[REDACTED:secret]";

bool holds_credentials(std::string_view path) {
  static const re2::LazyRE2 sample_or_code{
      R"((?i).*[._-](?:example|sample|template|dist)|(?:.*\W)?(?:process|import\.meta)\\?\.env)"};
  return !RE2::FullMatch(path, *sample_or_code) &&
         code_history::is_of_kind(lower(path), code_history::path_kind::credentials);
}

/// Also a pattern such as `.env*` that is meant for such files, and git's `HEAD:.env`.
bool names_credentials(std::string_view word) {
  constexpr std::size_t fewest_letters = 3;
  word.remove_prefix(word.find_last_of(":=") + 1);
  if (word.find_first_of("./*") == std::string_view::npos)
    return false;
  const auto glob = fs::path{word}.filename().string();
  if (const auto wild = glob.find_first_of("*?["); wild >= fewest_letters && wild < glob.size())
    for (const auto* usual : {".env", ".env.local", "secrets.yaml", "credentials.json"})
      if (::fnmatch(glob.c_str(), usual, 0) == 0)
        return true;
  return holds_credentials(word);
}

bool mentions_credentials(std::string_view command) {
  return std::ranges::any_of(split(command, " \t\r\n<>|&;()\"'`,"), names_credentials);
}

/// A program that is only pointed at such a file, as by `--env-file`, is given none of its values.
bool handles_credentials(std::string_view command) {
  static const re2::LazyRE2 handling{
      R"(\b(?:cat|bat|tac|nl|less|more|head|tail|[ef]?grep|rg|ag|sed|awk|cut|sort|uniq|tr|diff|tee|)"
      R"(echo|printf|jq|yq|sops|strings|base64|xargs|show|blame|log|Get-Content))"
      R"(\s([^\n]*?)(?:&&|\n|$))"};
  re2::StringPiece rest{command};
  for (std::string words; RE2::FindAndConsume(&rest, *handling, &words);)
    if (mentions_credentials(words))
      return true;
  return false;
}

/// What a program is given beside its flags and, for one such as `grep`, its pattern.
strings operands_of(const shell::command& run) {
  static const re2::LazyRE2 takes_pattern{"[ef]?grep|rg|ag|sed|awk|jq|yq"};
  static const re2::LazyRE2 flag_or_count{R"(-.*|\d+)"};
  strings operands;
  for (const auto& word : std::span{run.words}.subspan(1))
    if (!RE2::FullMatch(word.text, *flag_or_count))
      operands.push_back(word.text);
  if (!operands.empty() && RE2::FullMatch(shell::program_name(run.words[0].text), *takes_pattern))
    operands.erase(operands.begin());
  return operands;
}

/// Whether values are printed without their names: cut out of the file's lines, or echoed once the
/// file has been read into variables.
bool parts_values_from_names(std::string_view command) {
  static const re2::LazyRE2 substitution{R"(\$\([^()]*\))"};
  static const re2::LazyRE2 cutting{R"((?:^|[\s|(])(?:cut|awk|sed -[nE]|sed ['"]?s|grep -\w*o))"};
  static const re2::LazyRE2 loading{
      R"re((?m)(?:^|[;&(])\s*(?:source|\.) |(?:=|export |eval )"?\$\()re"};
  static const re2::LazyRE2 echoing{
      R"((?m)\b(?:(?:echo|printf) [^;&|>\n]*\$(?:\(|\{?[A-Za-z_]\w*(?:[^\w:]|$))|printenv \w))"};
  std::string printing{command};
  RE2::GlobalReplace(&printing, *substitution, "");
  const auto cuts_file = [](std::string_view pipeline) {
    return mentions_credentials(pipeline) && RE2::PartialMatch(pipeline, *cutting);
  };
  const auto echoes_file = [](std::string_view pipeline) {
    return mentions_credentials(pipeline) && RE2::PartialMatch(pipeline, *echoing);
  };
  return std::ranges::any_of(split(printing, ";&\n"), cuts_file) ||
         std::ranges::any_of(split(command, ";&\n"), echoes_file) ||
         (RE2::PartialMatch(command, *loading) && RE2::PartialMatch(command, *echoing));
}

/// Whether any line of the output may be a value: the command prints little else, or the values do
/// not stand out as `NAME=value`. A search among other files names each.
bool prints_bare_values(std::string_view command) {
  static const re2::LazyRE2 of_variables{R"((?i).*(?:env|\.vars)[^/]*)"};
  static const re2::LazyRE2 opened{R"((?:open|readFileSync|File\.read)\(\\?["']([^"'\\]+))"};
  static const re2::LazyRE2 printer{
      R"(cd|source|\.|set|cat|bat|tac|nl|head|tail|[ef]?grep|rg|sed|awk|cut|sort|tr|echo|printf|)"
      R"(printenv|base64|true)"};
  strings files;
  bool only_prints = true;
  for (const auto& run : shell::parse(command)) {
    const auto program = shell::program_name(run.words[0].text);
    only_prints = only_prints && RE2::FullMatch(program, *printer);
    auto operands = operands_of(run);
    const bool has_others = std::erase_if(operands, std::not_fn(names_credentials)) > 0;
    if (program != "echo" && !(has_others && (program.ends_with("grep") || program == "rg")))
      append_all(files, std::move(operands));
  }
  const auto has_variables = [](const auto& file) { return RE2::FullMatch(file, *of_variables); };
  if (std::string file; RE2::PartialMatch(command, *opened, &file) && holds_credentials(file))
    return !has_variables(file);
  return parts_values_from_names(command) ||
         (!files.empty() && (only_prints || (handles_credentials(command) &&
                                             !std::ranges::all_of(files, has_variables))));
}

/// A search names no paths of its own, so its input says where it looks.
bool searches_credentials(const event& call) {
  static const re2::LazyRE2 place{R"re("(?:path|glob|include)":"([^"]+)")re"};
  re2::StringPiece rest{call.content};
  for (std::string path;
       call.action == tool_action::search && RE2::FindAndConsume(&rest, *place, &path);)
    if (names_credentials(path))
      return true;
  return false;
}

/// The redactor still goes over what stays, and finds the password in a URL.
bool is_plain_setting(std::string_view name, std::string_view value) {
  static const re2::LazyRE2 of_no_secret{
      R"((?i)(?:.*[_.-])?(?:port|host|hostname|url|uri|endpoint|domain|region|env|environment|)"
      R"(mode|level|debug|enabled|dir|path|file|name|database|db|bucket|version|timeout|ttl|size|)"
      R"(limit|workers|lang|locale|tz|timezone|driver|provider|model|registry|options))"};
  // A program's complaint about the file reads like one of its lines.
  static const re2::LazyRE2 complaint{"No such file|Permission denied|Is a directory"};
  return RE2::PartialMatch(value, *complaint) || redact::is_placeholder(redact::unquoted(value)) ||
         RE2::FullMatch(name, *of_no_secret);
}

/// `pattern` has two groups: a value's name, which may be empty, and the value.
std::string without_values(std::string_view text, const RE2& pattern) {
  std::string kept;
  const char* done = text.data();
  re2::StringPiece rest{text};
  for (re2::StringPiece name, value; RE2::FindAndConsume(&rest, pattern, &name, &value);)
    if (!is_plain_setting({name.data(), name.size()}, {value.data(), value.size()}))
      kept.append(std::exchange(done, value.end()), value.begin()).append(withheld_value);
  return kept.append(done, text.data() + text.size());
}

/// As a shell or `grep` has them, anywhere in a line.
std::string without_variables(std::string_view text) {
  static const RE2 variable{
      R"((?:\b|\\n)([A-Z][A-Z0-9_]*)=("[^"\s][^"\n]*"|'[^'\s][^'\n]*'|[^\s"'\\]+))", RE2::Latin1};
  return without_values(text, variable);
}

/// The file's lines, which may have a diff's sign or a line number in front.
std::string without_settings(std::string_view text) {
  constexpr std::string_view lead =
      R"((?m)^(?: *(?:L|Line )?\d+(?:\xE2\x86\x92|\t|\| |: |[:-]))?[-+<>]?[ \t]*)";
  static const RE2 assigned{
      format(R"({}[#;/-]* *(?:export +)?["']?([A-Za-z_][\w./:-]*?)["']? *(?:= *|: +)({}))", lead,
             R"("[^"\n]*"|'[^'\n]*'|[^\r\n]*\S)"),
      RE2::Latin1};
  static const RE2 spaced{format(R"({}(?:export +)?([A-Za-z_][\w.-]*) *= *([^\r\n]+))", lead),
                          RE2::Latin1};
  static const RE2 member{R"re("([\w.-]+)" *: *("(?:[^"\\\n]|\\.)*"))re", RE2::Latin1};
  // A line of one word is a token, an item of a list, or an entry of `.pgpass`.
  static const RE2 alone{
      format(R"({}(?:- )?()("?[A-Za-z0-9*][^\s=]{{4,}}[^\s=:,]|[A-Za-z0-9+/]{{15,}}=+)\r?$)", lead),
      RE2::Latin1};
  std::string kept{text};
  for (const auto* pattern : {&member, &spaced, &assigned, &alone})
    kept = without_values(kept, *pattern);
  return kept;
}

/// A command that writes such a file has its lines in a here-document, or in what it echoes.
std::string without_written_values(std::string_view command) {
  static const RE2 written{
      R"re((?:echo|printf)(?: -\w+)* ["']([^"'\n]+)["'] *(?:>|\| *(?:sudo )?tee)|<<-? *["']?\w+[^\n]*\n((?s:.*))\n\w+)re",
      RE2::Latin1};
  std::string kept;
  const char* done = command.data();
  re2::StringPiece rest{command};
  for (re2::StringPiece echoed, document;
       RE2::FindAndConsume(&rest, written, &echoed, &document);) {
    const auto lines = echoed.empty() ? document : echoed;
    kept.append(std::exchange(done, lines.end()), lines.begin())
        .append(without_settings({lines.data(), lines.size()}));
  }
  return without_variables(kept.append(done, command.data() + command.size()));
}

/// Follows which file each line of a search's or a diff's output is from, as the output names it.
class quoted_files {
 public:
  /// Where the text of a file of credentials starts in the line; nothing if it holds none.
  std::optional<std::size_t> secret_from(std::string_view line) {
    static const re2::LazyRE2 heading{
        R"re((?:diff -\S+ (?:\S+ )*|(?:\+\+\+|---|==>|File:|\*\*\* \w+ File:) )?"?([^\s:="]*[./][^\s:="]*)"?(?::| <==|\t.*)?\r?)re"};
    static const re2::LazyRE2 match{
        R"(^((?:[\w.~^/-]+:)??([^\s:=]*[./][^\s:=]*?)(?::\d+:(?:\d+:)?|-\d+-|:)))"};
    static const re2::LazyRE2 excerpt{
        R"(^(?:[-+ \\]|@@|\d+[:-]|L\d+:|index |(?:new|deleted) file))"};
    constexpr std::size_t longest_path = 400;
    if (line.substr(0, longest_path).find_first_of("./") != std::string_view::npos) {
      const bool is_marked = line.starts_with("==> ");
      // Within a file's text, a value may look like a path.
      if (std::string path; line.size() < longest_path && !(runs_on_ && !is_marked) &&
                            !is_changed(line) && RE2::FullMatch(line, *heading, &path)) {
        is_inside_ = path == "/dev/null" ? is_inside_ : holds_credentials(path);
        runs_on_ = is_inside_ && is_marked;
        return std::nullopt;
      }
      if (re2::StringPiece lead, path;
          RE2::PartialMatch(line.substr(0, longest_path), *match, &lead, &path) &&
          holds_credentials({path.data(), path.size()}))
        return lead.size();
    }
    is_inside_ = is_inside_ && (runs_on_ || RE2::PartialMatch(line, *excerpt));
    return is_inside_ && !line.starts_with("@@") ? std::optional<std::size_t>{0} : std::nullopt;
  }

 private:
  static bool is_changed(std::string_view line) {
    return (line.starts_with('+') || line.starts_with('-')) && !line.starts_with("+++ ") &&
           !line.starts_with("--- ");
  }

  bool is_inside_ = false;
  bool runs_on_ = false;  ///< Until the next heading, as `head` and `tail` print several files.
};

/// Whatever the command was, its output may say that lines are from such a file.
void withhold_quoted_settings(std::string& output) {
  quoted_files files;
  std::string kept;
  const char* done = output.data();
  for (const auto line : lines_of(output))
    if (const auto from = files.secret_from(line))
      kept.append(std::exchange(done, line.end()), line.begin() + *from)
          .append(without_settings(line.substr(*from)));
  if (!kept.empty())
    output = kept.append(done, std::as_const(output).data() + output.size());
}

/// Of a patch, only the parts for files of credentials.
std::string without_patched_settings(std::string_view patch) {
  constexpr std::string_view header = "\n*** ";
  std::string kept;
  while (!patch.empty()) {
    const auto part = patch.substr(0, patch.find(header, 1));
    patch.remove_prefix(part.size());
    const auto title = part.substr(0, part.find('\n', 1));
    kept += holds_credentials(trim(title.substr(title.find(':') + 1))) ? without_settings(part)
                                                                       : std::string{part};
  }
  return kept;
}

void withhold_values(event& item, credential_calls& open) {
  if (item.role == event_role::tool_result) {
    withhold_quoted_settings(item.content);
    if (const auto call = open.extract(item.call_id))
      item.content = without_variables(
          call.mapped() == tool_action::shell ? item.content : without_settings(item.content));
    return;
  }
  if (item.role != event_role::tool_use)
    return;
  if (mentions_credentials(item.command)) {
    open.emplace(item.call_id,
                 prints_bare_values(item.command) ? tool_action::read : tool_action::shell);
    if (handles_credentials(item.command))
      for (auto* text : {&item.command, &item.content})
        *text = without_written_values(*text);
  } else if (std::ranges::any_of(item.paths, holds_credentials) || searches_credentials(item)) {
    open.emplace(item.call_id, item.command.empty() ? item.action : tool_action::shell);
    if (item.action == tool_action::edit)
      item.content = trim(item.content).starts_with("*** Begin Patch")
                         ? without_patched_settings(item.content)
                         : without_variables(without_settings(item.content));
  }
}

}  // namespace

void withhold_credentials(event& item, credential_calls& open, withheld_values& withheld) {
  const auto before = item.content;
  withhold_values(item, open);
  note_withheld(before, item.content, withheld);
  withhold_again(item, withheld);
}

}  // namespace gitmem::capture
