#include "pipeline/report/suggestions.hpp"

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/recall/instruction_files.hpp"
#include "pipeline/recall/rendering.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/text/prose.hpp"

namespace gitmem::report {

result<std::vector<suggestion>> suggest_instructions(std::string_view instructions,
                                                     const storage::memory& memory,
                                                     const workspace& where) {
  constexpr std::size_t most_quotations = 3;
  constexpr std::size_t longest_quotation = 160;
  const recall::instruction_files written{instructions};
  const auto redacted = redact::redactor::for_output(where);
  GITMEM_TRY(const auto repeats, read_repeats(where));
  std::vector<suggestion> found;
  for (const auto& each : repeats) {
    GITMEM_TRY(const auto item, memory.find(each.fact_id));
    // The file is the team's, so nothing private goes into it.
    if (each.kind != fact_kind::rule || is_local(item.place) || facts::is_stale(item, where) ||
        written.say(item.text, item.kind))
      continue;
    auto& made = found.emplace_back(
        suggestion{item.id, recall::inert(redacted(text::as_sentence(each.text))), each.sessions});
    for (const auto& seen : item.support | std::views::reverse | std::views::take(most_quotations))
      if (const auto quoted = facts::quote(seen, item, where.repo()))
        add_once(made.quotations, shorten(redacted(quoted->words), longest_quotation));
  }
  return found;
}

}  // namespace gitmem::report
