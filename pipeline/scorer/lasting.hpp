#pragma once

#include "messages/model/fact.hpp"
#include "pipeline/scorer/scorer.hpp"
#include "pipeline/text/prose.hpp"

/// Decides whether a person's words last, and as which kind of fact.
namespace gitmem::scorer {

/// An exception or a supposition.
bool is_of_the_moment(std::string_view words);

/// From the clause that has the form of a rule, a choice or a setting. What leads up to it is
/// dropped, unless that is a condition.
text::passage main_part_of(const text::passage& words);

/// The kind of fact that a person's words make although they were said only once. That takes both
/// the form of a rule, a choice or a setting, and the scorer's agreement.
std::optional<fact_kind> lasting_kind_of(const text::passage& words, const score& given);

}  // namespace gitmem::scorer
