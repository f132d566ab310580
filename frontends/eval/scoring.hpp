#pragma once

// Answers are scored as the authors of each data set score them.

#include <optional>

#include "messages/base/text.hpp"

/// Scores answers as each public benchmark does.
namespace gitmem::eval {

enum class locomo_category { multi_hop = 1, temporal, open_domain, single_hop, adversarial };

/// The F1 of stemmed words. A multi-hop answer is a list whose parts count alike, and an
/// adversarial question is answered by saying that the conversation does not tell.
double locomo_score(locomo_category kind, std::string_view answer, std::string_view reference);

/// The letter in LongBench v2's "The correct answer is (B)".
std::optional<char> chosen_letter(std::string_view answer);

enum class ruler_match { all, any };
/// The share of the expected outputs that the answer holds, or whether it holds any.
double ruler_score(ruler_match wanted, std::string_view answer, const strings& outputs);

}  // namespace gitmem::eval
