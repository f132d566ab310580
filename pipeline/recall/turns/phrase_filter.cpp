#include "pipeline/recall/turns/phrase_filter.hpp"

namespace gitmem::recall::inline turns {

phrase_filter::phrase_filter(turn_indexes stores, const text::query& asked) : asked_{asked} {
  strings terms;
  for (const auto& phrase : asked.phrases)
    for (const auto& term : phrase)
      add_once(terms, term);
  for (const auto& index : stores)
    for (const auto row : index.rows_with_all(terms)) {
      const auto at = storage::address_of(row);
      sessions_[index.session(at.session)].events.push_back(at.event);
    }
}

bool phrase_filter::allows(const storage::turn_index& index,
                           const storage::indexed_session& session, std::size_t event) {
  if (asked_.phrases.empty())
    return true;
  auto& [events, are_checked] = sessions_[&session];
  if (contains(events, event) && !std::exchange(are_checked, true)) {
    auto texts = index.texts_of(session, events);
    std::erase_if(events, [&](std::size_t each) { return !asked_.allows(texts[each].text); });
  }
  return contains(events, event);
}

}  // namespace gitmem::recall::inline turns
