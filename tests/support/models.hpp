#pragma once

#include "tests/support/sandbox.hpp"

namespace gitmem::test {

/// The file of `english` or `multilingual`. It is downloaded once, into the build folder.
fs::path published_model_file(std::string_view nickname);

/// Saves a BERT of one small layer and random weights, as sentence-transformers would.
void save_tiny_model(const fs::path& folder, unsigned seed = 1);

}  // namespace gitmem::test
