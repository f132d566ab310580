#pragma once

#include "pipeline/scorer/scorer.hpp"

namespace gitmem::scorer {

struct example {
  std::string project;  ///< Empty for an invented sentence.
  std::string text;
  std::vector<feature> features;
  category label = category::none;
};
using examples = std::vector<example>;

/// The weights as `score_of` reads them. The same examples give the same weights.
std::string train(const examples& taught);

}  // namespace gitmem::scorer
