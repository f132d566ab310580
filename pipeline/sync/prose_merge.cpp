#include "pipeline/sync/prose_merge.hpp"

#include <algorithm>
#include <set>

#include "storage/git/git_objects.hpp"

namespace gitmem::sync {
namespace {

std::string lines_where(std::string_view text, auto is_wanted) {
  std::string kept;
  for (const auto line : lines_of(text))
    if (is_wanted(line))
      kept.append(line).push_back('\n');
  return kept;
}

bool is_placeholder(std::string_view line) {
  return line.starts_with(placeholder_mark);
}

bool is_list(std::string_view text) {
  return std::ranges::all_of(lines_of(text),
                             [](std::string_view line) { return is_list_item(line); });
}

/// Neighbouring items of a list are no paragraph: each side may change its own.
std::optional<std::string> merge_list(const versions<std::string>& list) {
  const auto [base, ours, theirs] = list.map([](const std::string& text) {
    const auto lines = lines_of(text);
    return std::set<std::string_view>{lines.begin(), lines.end()};
  });
  for (const auto item : base)
    if (!ours.contains(item) && !theirs.contains(item))
      return std::nullopt;
  std::string merged;
  std::set<std::string_view> added;
  for (const auto item : lines_of(list.base))
    if (ours.contains(item) && theirs.contains(item))
      merged.append(item).push_back('\n');
  for (const auto* side : {&ours, &theirs})
    std::ranges::set_difference(*side, base, std::inserter(added, added.end()));
  for (const auto item : added)
    merged.append(item).push_back('\n');
  return merged;
}

std::optional<std::string> resolve_hunk(const storage::text_hunk& hunk,
                                        std::optional<merge_side> prefer) {
  if (hunk.ours == hunk.theirs)
    return hunk.ours;
  const auto prose = versions<std::string>{hunk.base, hunk.ours, hunk.theirs}.map(
      [](const std::string& text) { return lines_where(text, std::not_fn(is_placeholder)); });
  const auto taking = [&](bool ours) {
    return ours ? lines_where(hunk.theirs, is_placeholder) + hunk.ours
                : lines_where(hunk.ours, is_placeholder) + hunk.theirs;
  };
  if (prose.ours == prose.theirs)
    return taking(hunk.ours < hunk.theirs);
  if (const auto* settled = prose.settled())
    return taking(settled == &prose.ours);
  if (is_list(prose.base + prose.ours + prose.theirs))
    if (const auto list = merge_list(prose))
      return lines_where(hunk.ours + hunk.theirs, is_placeholder) + *list;
  if (trim(prose.base).empty())
    return std::min(hunk.ours, hunk.theirs) + std::max(hunk.ours, hunk.theirs);
  return prefer ? std::optional{taking(prefer == merge_side::mine)} : std::nullopt;
}

}  // namespace

std::optional<std::string> merge_prose(const versions<std::string>& texts,
                                       std::optional<merge_side> prefer) {
  // An editor that saves CRLF or a BOM has not changed every line.
  const auto plain = texts.map([](const std::string& text) {
    return lines_where(without_bom(text), [](std::string_view) { return true; });
  });
  constexpr std::string_view nul{"\0", 1};
  const bool is_text = !contains(texts.ours + texts.theirs, nul);
  if (const auto* settled = plain.settled(); settled != nullptr && is_text)
    return *settled;
  const auto hunks = storage::merge_hunks(plain.base, plain.ours, plain.theirs);
  // Git merges nothing if any version is binary, and then gives an empty text.
  if (!is_text || contains(texts.base, nul) || !hunks)
    return prefer ? std::optional{prefer == merge_side::mine ? texts.ours : texts.theirs}
                  : std::nullopt;
  std::string merged;
  for (const auto& hunk : *hunks) {
    const auto resolved = resolve_hunk(hunk, prefer);
    if (!resolved)
      return std::nullopt;
    merged += *resolved;
  }
  return merged;
}

}  // namespace gitmem::sync
