#pragma once

#include <map>
#include <optional>

#include "config/json.hpp"
#include "messages/requests/edit.hpp"
#include "pipeline/facts/conventions.hpp"

/// Reads what agents looked for and did not find.
namespace gitmem::dream::gather {

/// Where signals go once a dream has taken them from `meta/gaps.jsonl`.
inline constexpr auto gap_history = "local/gap-history.jsonl";

json encode_gap(const gap_signal& signal);
/// Nothing unless the record has a query or proposes a fact.
std::optional<gap_signal> decode_gap(const json& record);

/// The taxonomy's topic for the signal, or else the first word of its query.
std::string topic_of(const gap_signal& signal, const facts::conventions& rules);
/// How many signals each topic has had, waiting ones included.
result<std::map<std::string, std::size_t>> count_gaps(const repo_ref& repo);

}  // namespace gitmem::dream::gather
