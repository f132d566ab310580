#include "pipeline/recall/bridging.hpp"

#include <unordered_set>

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t longest_line = 2000;

bool may_be_bridged(const fact& item, const workspace& where) {
  const auto scope = item.place.scope;
  const auto& needs = item.applies_to;
  return scope != fact_scope::tool && scope != fact_scope::machine && !item.task &&
         needs == conditions{} && item.conflicts_with.empty() &&
         !contains(item.tags, tag::untrusted) && !contains(item.tags, tag::work_in_progress) &&
         item.expires.value_or(timestamp::max()) > where.now && facts::has_earned_its_place(item) &&
         !facts::is_stale(item, where);
}

std::string line_of(const fact& item) {
  auto text = shorten(one_line(item.text), longest_line);
  if (is_path_scope(item.place.scope))
    if (const auto path = one_line(decode_scope_path(item.place.topic));
        path.size() > 1 && !contains(text, path))
      text += format(" (in `{}`)", path);
  return without_includes(text);
}

}  // namespace

std::string without_includes(std::string_view text) {
  std::string safe;
  bool in_code = false;
  for (const char c : replace_all(text, "<!--", "<!\\--")) {
    in_code = in_code != (c == '`');
    if (c == '@' && !in_code && (safe.empty() || safe.back() == ' '))
      safe += '\\';
    safe += c;
  }
  return safe;
}

result<std::string> bridge_body(const storage::memory& memory, const workspace& where,
                                repo_kind repo) {
  GITMEM_TRY(
      auto facts,
      memory.facts({.shared_only = true, .order = storage::fact_order::most_trusted_first}, repo));
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  strings lines;
  for (auto& item : facts)
    if (std::ssize(lines) < where.settings.bridge_max_facts && may_be_bridged(item, where)) {
      item.text = redacted(item.text);
      add_once(lines, "- " + line_of(item));
    }
  return join(lines, "\n");
}

result<strings> unknown_lines(std::string_view body, const storage::memory& memory,
                              const workspace& where) {
  GITMEM_TRY(const auto facts, memory.facts({.state = storage::standing::any}));
  std::unordered_set<std::string> known;
  for (const auto& item : facts)
    known.insert({wording_key(line_of(item)), wording_key(item.text)});
  storage::graveyard forgotten;
  if (where.has_project()) {
    GITMEM_TRY(forgotten, storage::graveyard::read(where.repo(), where.now));
  }
  strings unknown;
  for (const auto raw : lines_of(body)) {
    const auto line = trim(raw);
    if (!is_list_item(line))
      continue;
    const auto text = trim(line.substr(2));
    if (known.insert(wording_key(text)).second && !(where.has_project() && forgotten.matches(text)))
      unknown.emplace_back(text);
  }
  return unknown;
}

}  // namespace gitmem::recall
