#include "storage/turns/turn_row.hpp"

#include <algorithm>

#include "storage/index/terms.hpp"

namespace gitmem::storage::inline turns {
namespace {

constexpr int role_shift = schema::length_bits;
constexpr int question_shift = role_shift + 2;
constexpr int event_shift = question_shift + 1;
constexpr int session_shift = event_shift + 26;

constexpr row_id field(row_id row, int shift, int next_shift) {
  return (row & ((row_id{1} << next_shift) - 1)) >> shift;
}

}  // namespace

row_id first_row(std::int64_t session, std::size_t event) {
  constexpr auto last_event = field(-1, event_shift, session_shift);
  return (session << session_shift) |
         (std::min(static_cast<row_id>(event), last_event) << event_shift);
}

row_id turn_row(const turn_address& turn, std::size_t length) {
  return first_row(turn.session, turn.event) | (row_id{turn.is_question} << question_shift) |
         (static_cast<row_id>(turn.role) << role_shift) | schema::length_code(length);
}

turn_address address_of(row_id turn) {
  return {turn >> session_shift, static_cast<std::size_t>(field(turn, event_shift, session_shift)),
          static_cast<event_role>(field(turn, role_shift, question_shift)),
          field(turn, question_shift, event_shift) != 0};
}

std::string searched_text_of(const event& item) {
  auto text = item.content;
  for (const auto& part : item.paths)
    if (!contains(text, part))
      text += format("\n{}", part);
  return contains(text, item.command) ? text : format("{}\n{}", item.command, text);
}

bool has_phrase(std::string_view text, const strings& terms) {
  const auto all = terms_of(text);
  return !std::ranges::search(all, terms).empty();
}

std::string speaker_term(std::string_view name_term) {
  return format("#{}", name_term);
}

}  // namespace gitmem::storage::inline turns
