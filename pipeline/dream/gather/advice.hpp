#pragma once

#include "pipeline/dream/gather/gather.hpp"

/// What models have answered waits in a local file until a dream takes it in, so that nothing which
/// was paid for is lost, and no dream ever waits for a model.
namespace gitmem::dream::gather {

/// How `provenance::extracted_by` starts for what a model found.
inline constexpr std::string_view model_prefix = "model:";

struct advice {
  std::vector<fact> proposals;
  std::vector<model_ruling> rulings;

  bool empty() const { return proposals.empty() && rulings.empty(); }
};

append_line leave(const advice& given);
/// Adds all that waits to the dream, whose changeset then empties the file.
result<void> take_advice(gathered& dream);

/// The fact with a record of the model that ruled on it.
fact judged_by(fact item, const std::string& model);
/// Whether a model found it or let it out of the drafts, and nobody has vouched for it since.
bool rests_on_a_model(const fact& item);
/// Whether it is the word of code or of a person, which no model may overrule.
bool is_above_models(const fact& item);

}  // namespace gitmem::dream::gather
