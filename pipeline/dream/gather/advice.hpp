#pragma once

#include "pipeline/dream/gather/gather.hpp"

/// What models have answered waits in a local file until a dream takes it in, so that nothing which
/// was paid for is lost, and no dream ever waits for a model.
namespace gitmem::dream::gather {

struct advice {
  std::vector<model_proposal> proposals;
  std::vector<model_ruling> rulings;

  bool empty() const { return proposals.empty() && rulings.empty(); }
};

append_line leave(const advice& given);
/// Adds all that waits to the dream, whose changeset then empties the file.
result<void> take_advice(gathered& dream);

}  // namespace gitmem::dream::gather
