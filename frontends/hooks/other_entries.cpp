#include "frontends/hooks/other_entries.hpp"

#include <algorithm>

#include "config/paths.hpp"
#include "storage/os/files.hpp"

namespace gitmem::hooks {
namespace {

/// Of the JSON string that goes on at `end`, the part before that.
std::string string_up_to(std::string_view text, std::size_t end) {
  auto quote = text.rfind('"', end);
  while (quote != text.npos && quote > 0 && text[quote - 1] == '\\')
    quote = text.rfind('"', quote - 1);
  return quote == text.npos
             ? ""
             : json::parse_or_null(std::string{text.substr(quote, end - quote)} + '"').text();
}

/// Other tools have the same arguments, and `setup`'s line does nothing once its program is gone.
bool starts_gitmem(std::string_view line) {
  constexpr std::string_view test = "[ -x ";
  if (!contains({"gitmem", "umx", "aip-mem"},
                trim(line.substr(line.find_last_of("/ ") + 1), "'\"")))
    return false;
  if (!line.starts_with(test))
    return true;
  const auto program = line.substr(test.size(), line.find(" ] || ") - test.size());
  return storage::stamp_of(replace_all(trim(program, "'"), R"('\'')", "'")).has_value();
}

bool calls_gitmem(const fs::path& file, std::string_view arguments) {
  const auto text = config::read_small_file(file);
  for (auto at = text.find(arguments); at != text.npos; at = text.find(arguments, at + 1))
    if (text[at + arguments.size()] != '-' && starts_gitmem(string_up_to(text, at)))
      return true;
  return false;
}

/// A client that runs only approved hooks may have approved the plugin's, and not this file's.
bool waits_for_approval(const client& host, const fs::path& file, const environment& env) {
  if (host.hook_approvals_file.empty())
    return false;
  const auto approvals = config::read_small_file(host.locate(host.hook_approvals_file, env));
  return contains(approvals, "hooks.state.\"gitmem@") &&
         !contains(approvals, format("hooks.state.\"{}:", file.native()));
}

}  // namespace

bool is_in_own_settings(const hook_call& call, const workspace& where) {
  const auto& host = call.caller->hook_host();
  const fs::path started_in = where.env["CLAUDE_PROJECT_DIR"];
  const auto& project = started_in.empty() || call.borrowed ? where.project.checkout : started_in;
  std::vector files{host.locate(host.hooks_file, where.env), project / host.project_hooks_file};
  if (!host.local_hooks_file.empty())
    files.push_back(project / host.local_hooks_file);
  if (!host.overriding_hooks_file.empty())
    files.push_back(host.locate(host.overriding_hooks_file, where.env));
  const auto arguments = format(" hooks {} {}", host.name, name(call.event));
  return std::ranges::any_of(files, [&](const fs::path& file) {
    return calls_gitmem(file, arguments) && !waits_for_approval(host, file, where.env);
  });
}

}  // namespace gitmem::hooks
