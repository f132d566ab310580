#pragma once

#include "config/workspace.hpp"
#include "messages/model/fact.hpp"
#include "messages/requests/review.hpp"

namespace gitmem::facts {

/// A fact line keeps its first evidence and the latest few.
inline constexpr std::size_t most_evidence = 5;

/// Whether there is a place where both hold.
bool overlap(const conditions& one, const conditions& other);

enum class verdict { newcomer_wins, holder_wins, open };

/// Which of two facts that give one subject different values stands.
verdict judge(const fact& newcomer, const fact& holder, const workspace& where);

/// The holder with the evidence of a restatement. Evidence is independent, and strengthens, if it
/// comes from another tool or a day later. An agent's own words may be an echo, and count nothing.
fact with_support(fact holder, const fact& restatement);

/// The fact without the evidence of one session, and without the strength that this gave it.
fact without_support(fact holder, std::string_view session);

}  // namespace gitmem::facts
