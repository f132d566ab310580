#pragma once

#include "config/workspace.hpp"
#include "messages/model/fact.hpp"

/// Whether a stored fact may be said at all, whatever the moment.
namespace gitmem::facts {

/// How `provenance::extracted_by` starts for what a dream found in one session, and in several.
inline constexpr std::string_view stated_prefix = "stated:";
inline constexpr std::string_view seen_prefix = "seen:";

/// A mistake with less confidence has stopped happening, and is said only when it happens again.
inline constexpr double least_of_a_warning = 0.5;

/// Words that cannot stand alone, shown as what they are: `Asked in 3 sessions: "…"`.
std::string as_quotation(std::string_view words, fact_kind kind, std::size_t sessions);
/// The words of such a quotation, and any other text as it is.
std::string_view point_of(std::string_view text);
/// The number that such a quotation names; 0 for any other text.
std::size_t sessions_quoted(std::string_view text);

/// A draft that waits for more evidence, and not for a person.
bool is_candidate(const fact& draft);

/// By the dream of this release or an earlier one, and not vouched for since.
bool is_dreamed(const fact& item);
bool is_dreamed_by_an_earlier_release(const fact& item);
/// Whether only a dream's guess says that it lasts, so that a model may call it a one-off or a
/// repeat.
bool is_open_to_models(const fact& item);

/// False for what an earlier release dreamed and today's dream would not keep.
bool has_earned_its_place(const fact& item);

/// Whether the checkout has one of `triggers::needs`. Starts no process.
bool has_needed(std::string_view need, const fs::path& checkout);
/// Whether the code that the fact rests on or names has changed or gone in the asking checkout.
bool is_stale(const fact& item, const workspace& where);

}  // namespace gitmem::facts
