#include "frontends/mcp/reply_limit.hpp"

#include <cctype>

#include "config/paths.hpp"

namespace gitmem::mcp {
namespace {

/// Folders, each with what stands for it. The deeper comes first.
using folder_aliases = std::vector<std::pair<std::string, std::string_view>>;

folder_aliases home_aliases(const environment& env) {
  folder_aliases aliases;
  const auto add = [&](const fs::path& folder, std::string_view alias) {
    std::error_code unreadable;
    for (const auto& spelling : {folder, fs::weakly_canonical(folder, unreadable)})
      if (const auto path = (spelling / "").parent_path(); path.has_relative_path())
        aliases.emplace_back(path, alias);
  };
  if (const auto root = config::home::of(env).root; root != fs::path{env["HOME"]} / ".umx")
    add(root, "$UMX_HOME");
  add(env["HOME"], "~");
  return aliases;
}

/// `/root` is no part of `/rootfs` or of `/srv/root`.
std::string with_alias(std::string_view text, std::string_view folder, std::string_view alias) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 ||
                                text[at] == '_' || text[at] == '-');
  };
  std::string replaced;
  std::size_t done = 0;
  for (auto at = text.find(folder); at != std::string_view::npos;
       at = text.find(folder, at + folder.size()))
    if (!is_in_name(at + folder.size()) && (at == 0 || !is_in_name(at - 1))) {
      replaced.append(text.substr(done, at - done)).append(alias);
      done = at + folder.size();
    }
  return replaced.append(text.substr(done));
}

/// Keeps `allowance` characters of each text, and a hundredth as many items of each list.
json trimmed(const json& value, const folder_aliases& aliases, std::size_t allowance) {
  if (value.is_text()) {
    auto text = value.text();
    for (const auto& [folder, alias] : aliases)
      text = with_alias(text, folder, alias);
    return shorten(text, allowance);
  }
  if (value.is_array()) {
    auto items = value.items();
    keep_first(items, allowance / 100);
    return json::array(items, [&](const json& item) { return trimmed(item, aliases, allowance); });
  }
  if (!value.is_object())
    return value;
  auto members = value.entries();
  for (auto& [key, member] : members)
    member = trimmed(member, aliases, allowance);
  return json::object(members);
}

}  // namespace

json trim_for_agent(const json& value, const environment& env) {
  constexpr std::size_t smallest_allowance = 100;
  const auto aliases = home_aliases(env);
  auto reply = trimmed(value, aliases, std::string::npos);
  for (auto allowance = largest_reply - smallest_allowance;
       reply.dump().size() > largest_reply && allowance >= smallest_allowance; allowance /= 2) {
    reply = trimmed(value, aliases, allowance);
    if (auto members = reply.entries(); reply.is_object()) {
      std::erase_if(members, [](const auto& each) { return each.first == "truncated"; });
      members.emplace_back("truncated", true);
      reply = json::object(members);
    }
  }
  return reply;
}

}  // namespace gitmem::mcp
