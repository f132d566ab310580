#include "pipeline/capture/credential_files.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "pipeline/history/policy.hpp"
#include "pipeline/redact/values.hpp"

namespace gitmem::capture {
namespace {

constexpr std::string_view withheld_value = "[REDACTED:secret]";

bool holds_credentials(std::string_view path) {
  static const re2::LazyRE2 sample{R"((?i).*[._-](?:example|sample|template|dist))"};
  return !RE2::FullMatch(path, *sample) &&
         history::is_of_kind(lower(path), history::path_kind::credentials);
}

/// A program that is only pointed at such a file, as by `--env-file`, shows nothing of it.
bool shows_credentials(std::string_view command) {
  static const re2::LazyRE2 printing{
      R"(\b(?:cat|bat|nl|less|more|head|tail|grep|rg|sed|awk|cut|sort|diff|tee|echo|printf))"
      R"(\s([^\n]*?)(?:&&|\n|$))"};
  re2::StringPiece rest{command};
  for (std::string words; RE2::FindAndConsume(&rest, *printing, &words);)
    if (std::ranges::any_of(split(words, " \t<>|;()\"'"), [](std::string_view word) {
          return word.find_first_of("./") != std::string_view::npos && holds_credentials(word);
        }))
      return true;
  return false;
}

/// A search names no paths of its own, so its input says where it looks.
bool searches_credentials(const event& call) {
  static const re2::LazyRE2 place{R"re("(?:path|glob|include)":"([^"]+)")re"};
  re2::StringPiece rest{call.content};
  for (std::string path;
       call.action == tool_action::search && RE2::FindAndConsume(&rest, *place, &path);)
    if (holds_credentials(path))
      return true;
  return false;
}

/// The redactor still goes over what stays, and finds the password in a URL.
bool is_plain_setting(std::string_view name, std::string_view value) {
  static const re2::LazyRE2 of_no_secret{
      R"((?i)(?:.*[_.-])?(?:port|host|hostname|url|uri|endpoint|domain|region|env|environment|)"
      R"(mode|level|debug|enabled|dir|path|file|name|database|db|bucket|version|timeout|ttl|size|)"
      R"(limit|workers|lang|locale|tz|timezone|driver|provider|model|registry|options))"};
  return redact::is_placeholder(redact::unquoted(value)) || RE2::FullMatch(name, *of_no_secret);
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
  constexpr std::string_view lead = R"((?m)^(?: *\d+(?:\xE2\x86\x92|\t|\| |: ))?[-+]?[ \t]*)";
  static const RE2 assigned{
      format(R"({}[#;/]* *(?:export +)?["']?([A-Za-z_][\w./:-]*?)["']? *(?:= *|: +)({}))", lead,
             R"("[^"\n]*"|'[^'\n]*'|\S+\r?$)"),
      RE2::Latin1};
  static const RE2 spaced{format(R"({}(?:export +)?([A-Za-z_][\w.-]*) *= *([^\r\n]+))", lead),
                          RE2::Latin1};
  // A line of one word is a token, or an entry of `.pgpass`.
  static const RE2 alone{format(R"({}()([A-Za-z0-9*][^\s=]{{4,}}[^\s=:,])\r?$)", lead),
                         RE2::Latin1};
  return without_values(without_values(without_values(text, spaced), assigned), alone);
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

}  // namespace

void withhold_credentials(event& item, credential_calls& open) {
  if (item.role == event_role::tool_result) {
    // A command line may print much else beside the file.
    if (const auto call = open.extract(item.call_id))
      item.content = without_variables(
          call.mapped() == tool_action::shell ? item.content : without_settings(item.content));
    return;
  }
  if (item.role != event_role::tool_use)
    return;
  if (shows_credentials(item.command)) {
    item.command = without_variables(item.command);
    item.content = without_variables(item.content);
  } else if (std::ranges::none_of(item.paths, holds_credentials) && !searches_credentials(item)) {
    return;
  } else if (item.action == tool_action::edit) {
    item.content = trim(item.content).starts_with("*** Begin Patch")
                       ? without_patched_settings(item.content)
                       : without_variables(without_settings(item.content));
  }
  open.emplace(item.call_id, item.command.empty() ? item.action : tool_action::shell);
}

}  // namespace gitmem::capture
