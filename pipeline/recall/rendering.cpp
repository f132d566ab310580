#include "pipeline/recall/rendering.hpp"

#include "messages/base/id.hpp"
#include "messages/model/agent.hpp"

namespace gitmem::recall {

std::size_t bytes_within(std::size_t tokens, std::size_t frame_bytes) {
  constexpr std::size_t most_tokens = 10'000'000;
  const auto bytes = 4 * std::min(tokens, most_tokens);
  return bytes - std::min(bytes, frame_bytes);
}

std::string inert(std::string_view text) {
  auto line = one_line(text);
  for (const auto marker : {memory_block_start, memory_block_end})
    if (contains(line, marker))
      line = replace_all(line, marker, format("({})", trim(marker, "[]")));
  return contains(line, "<!--") ? replace_all(line, "<!--", "<!- -") : line;
}

std::string caveats(const remark& said) {
  std::string text;
  if (const auto& item = said.item) {
    if (is_path_scope(item->place.scope))
      if (const auto path = decode_scope_path(item->place.topic); !contains(item->text, path))
        text += format(" (in {})", path);
    for (const auto& condition : {item->applies_to.env, item->applies_to.os})
      if (condition != "*" && !contains(lower(item->text), lower(condition)))
        text += format(" (only for {})", condition);
    if (contains(item->tags, tag::untrusted))
      text += " (from an outside source)";
  }
  for (const auto& id : said.rivals)
    text += format(" (conflicts with {})", short_id(id));
  return inert(text).insert(0, text.empty() ? "" : " ");
}

std::size_t count_over_budget(const selection& block) {
  std::set<std::string_view> ids;
  for (const auto& [unsaid, why] : block.misses())
    if (why == omission::over_budget)
      ids.insert(unsaid.id);
  for (const auto& said : block.chosen())
    ids.erase(said.id);
  return ids.size();
}

std::size_t count_unplaced(const selection& block) {
  std::size_t facts = 0;
  for (const auto& index : block.stores)
    facts += index.entries_size().rows - index.rows_with(storage::schema::key_type::note).size();
  const auto dismissed = std::ranges::count_if(block.misses(), [](const near_miss& miss) {
    return miss.unsaid.item && miss.why != omission::over_budget &&
           miss.why != omission::said_before;
  });
  return facts - std::min(facts, block.fact_count() + static_cast<std::size_t>(dismissed));
}

}  // namespace gitmem::recall
