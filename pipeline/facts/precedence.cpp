#include "pipeline/facts/precedence.hpp"

#include <algorithm>
#include <cctype>

#include "pipeline/facts/anchors.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::facts {
namespace {

using text::count_shared;
using text::terms_in;

bool code_agrees(const fact& item, const workspace& where) {
  if (!item.anchor)
    return false;
  const auto state = check_anchor(*item.anchor, where.project.checkout);
  return state == anchor_state::fresh || state == anchor_state::moved;
}

/// Stores are shared through git, and the machine is all that tells one person from another.
bool come_from_two_people(const fact& newcomer, const fact& holder, const workspace& where) {
  return newcomer.source == source_type::user_prompt && holder.source == source_type::user_prompt &&
         holder.revised && !holder.revised->machine.empty() &&
         holder.revised->machine != where.machine;
}

/// A fact that is dated in the future was learned under a wrong clock, before today's.
bool came_later(const fact& newcomer, const fact& holder, timestamp now) {
  const auto lies_ahead = [&](const fact& item) {
    return days_between(now, last_supported(item)) > 1;
  };
  return last_supported(newcomer) >= last_supported(holder) ||
         (lies_ahead(holder) && !lies_ahead(newcomer));
}

/// "mail server" against "web server": one thing with two different words in front of it.
bool names_a_sibling(const strings& some, const strings& others) {
  for (std::size_t n = 1; n < some.size(); ++n) {
    const auto twin = std::ranges::find(others, some[n]);
    if (twin != others.end() && twin != others.begin() && !contains(others, some[n - 1]) &&
        !contains(some, *(twin - 1)))
      return true;
  }
  return false;
}

bool can_stand_in(const text::concrete_value& later, const text::concrete_value& earlier) {
  const auto is_port_of = [](const auto& port, const auto& address) {
    return port.shape == text::value_shape::number && address.shape == text::value_shape::host &&
           std::isdigit(address.text.back() & 0xFF) != 0;
  };
  const auto is_named_by = [](const auto& name, const auto& address) {
    return name.shape == text::value_shape::name && address.shape <= text::value_shape::path;
  };
  return later.shape == earlier.shape || is_port_of(later, earlier) || is_port_of(earlier, later) ||
         is_named_by(later, earlier) || is_named_by(earlier, later);
}

}  // namespace

bool has_recurred_since(const fact& quotation, const fact& rival) {
  const auto later = std::ranges::count_if(
      quotation.support, [&](const evidence& seen) { return seen.time > last_supported(rival); });
  return later >= (sessions_quoted(rival.text) > 0 ? 2 : 3);
}

verdict judge(const fact& newcomer, const fact& holder, const workspace& where) {
  if (sessions_quoted(newcomer.text) > 0 && is_rule(holder) &&
      !has_recurred_since(newcomer, holder))
    return verdict::holder_wins;
  const bool is_later = came_later(newcomer, holder, where.now);
  if (is_confirmed(holder) || (rests_on_a_model(newcomer) && is_above_models(holder)))
    return is_later && is_first_hand(newcomer) ? verdict::open : verdict::holder_wins;
  if (rests_on_a_model(holder) && !is_first_hand(holder) && is_above_models(newcomer))
    return verdict::newcomer_wins;
  const bool newcomer_agrees = code_agrees(newcomer, where);
  if (code_agrees(holder, where) && !newcomer_agrees)
    return is_later && newcomer.source == source_type::user_prompt ? verdict::open
                                                                   : verdict::holder_wins;
  if (newcomer_agrees && holder.source != source_type::user_prompt)
    return verdict::newcomer_wins;
  if (is_first_hand(newcomer) && is_later)
    return come_from_two_people(newcomer, holder, where) ? verdict::open : verdict::newcomer_wins;
  if (is_first_hand(holder) && (!is_later || holder.anchor))
    return verdict::holder_wins;
  const auto lead = trust(newcomer, where.settings) - trust(holder, where.settings);
  constexpr double same_trust = 0.3;  // A fact that has merely settled is trusted a little more.
  return (std::abs(lead) < same_trust ? is_later : lead > 0) ? verdict::newcomer_wins
                                                             : verdict::holder_wins;
}

verdict judge_stored(const fact& later, const fact& earlier, const workspace& where) {
  const auto outcome = judge(later, earlier, where);
  // That two statements were two people's shows only until the conflict is written down.
  const bool was_left_open = contains(earlier.conflicts_with, later.id) &&
                             earlier.source == source_type::user_prompt &&
                             later.source == source_type::user_prompt && !is_confirmed(later);
  return was_left_open || (outcome == verdict::holder_wins && is_confirmed(later)) ? verdict::open
                                                                                   : outcome;
}

verdict judge_against_approved(const fact& holder) {
  // Of a fact that says several things, only a person can tell what still holds.
  return is_confirmed(holder) || text::statements_in(holder.text).size() > 1
             ? verdict::open
             : verdict::newcomer_wins;
}

double replacement_score(const text::statement& later, const text::statement& earlier) {
  const auto& old_value = earlier.value();
  const auto& new_value = later.value();
  const bool gives_it_up =
      !later.retired().empty() && count_shared(later.retired(), earlier.denied_subject()) == 0;
  if (gives_it_up && old_value && terms_in(old_value->text) == later.retired())
    return 1;
  if (!new_value || !old_value || new_value->text == old_value->text ||
      !can_stand_in(*new_value, *old_value))
    return 0;
  const auto shared = count_shared(later.subject(), earlier.subject());
  const auto fewer = std::min(later.subject().size(), earlier.subject().size());
  const auto overlap = static_cast<double>(shared) /
                       static_cast<double>(std::max<std::size_t>(
                           1, later.subject().size() + earlier.subject().size() - shared));
  const auto digits = [](std::string_view value) {
    return trim(value, "abcdefghijklmnopqrstuvwxyz:");
  };
  const bool names_it = std::ranges::any_of(later.former_values(), [&](const auto& former) {
    return former == old_value->text || former == digits(old_value->text);
  });
  if (names_it && (shared > 0 || old_value->shape <= text::value_shape::path))
    return 1 + overlap;
  const bool holds_elsewhere =
      !later.qualifiers().empty() && count_shared(later.qualifiers(), earlier.qualifiers()) == 0;
  const bool only_its_type =
      shared == 1 && fewer > 1 && std::ranges::any_of(later.subject(), [&](const auto& term) {
        return contains(earlier.subject(), term) && text::setting.is(term);
      });
  if (holds_elsewhere || only_its_type || names_a_sibling(later.subject(), earlier.subject()))
    return 0;
  return shared >= 2 || 2 * shared >= fewer ? overlap : 0;
}

bool prescribes_retired(const fact& held, const text::statement& change, const fact& newcomer) {
  if (change.retired().empty())
    return false;
  const text::statement said{held.text};
  auto chosen = said.subject();
  if (const auto& value = said.value())
    std::ranges::move(terms_in(value->text), std::back_inserter(chosen));
  const bool is_choice = held.kind == fact_kind::decision || held.kind == fact_kind::command ||
                         held.kind == fact_kind::rule;
  return is_choice && newcomer.kind != fact_kind::environment &&
         count_shared(change.retired(), chosen) == change.retired().size() &&
         count_shared(change.retired(), said.denied_subject()) == 0 &&
         count_shared(change.retired(), said.retired()) == 0;
}

}  // namespace gitmem::facts
