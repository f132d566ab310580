#pragma once

#include "config/settings.hpp"
#include "messages/model/fact.hpp"

namespace gitmem::facts {

/// How far a fact can be believed: its strength, raised by corroboration, review and a good source.
double trust(const fact& item, const config::settings& weights);

/// 0 for a fact that only its author vouches for, up to 1.5 for one that a person confirmed.
double verification_score(const fact& item);

}  // namespace gitmem::facts
