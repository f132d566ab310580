#pragma once

#include "config/json.hpp"
#include "pipeline/dream/model/excerpt.hpp"

/// Nothing that a model says is believed, except as far as the session says it too.
namespace gitmem::dream::model {

struct proposal {
  fact_kind kind = fact_kind::finding;
  std::string text;
  std::string quote;
};

/// The list under `key` in a model's answer, which may have prose or a code fence around its JSON.
result<std::vector<json>> list_in(std::string_view answer, std::string_view key);
result<std::vector<proposal>> proposals_in(std::string_view answer);

/// The proposal as a lead, in doubt if its quotation bears it out only loosely. Nothing if the
/// quotation is not in the lines or lacks its names and numbers, or if it is a rule of no user's.
std::optional<extract::lead> ground(const proposal& offered, std::span<const line> lines);

}  // namespace gitmem::dream::model
