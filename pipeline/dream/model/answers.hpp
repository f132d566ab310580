#pragma once

#include "config/json.hpp"
#include "messages/model/fact.hpp"

/// Reads a model's answer, which may have prose or a code fence around its JSON.
namespace gitmem::dream::model {

/// Known facts go by the labels that the question gave them, such as `F3`.
struct proposal {
  fact_kind kind = fact_kind::finding;
  std::string text;
  strings quotes;
  strings same_as;
  strings replaces;
};

struct reading_answer {
  std::vector<proposal> facts;
  strings one_offs;
  std::vector<strings> same;  ///< In each group the best comes first.
};

/// The object that has a list under `key`.
result<json> object_in(std::string_view answer, std::string_view key);
result<reading_answer> reading_answer_in(std::string_view answer);

}  // namespace gitmem::dream::model
