#pragma once

#include "bench/scorer/training.hpp"
#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

namespace gitmem::scorer {

/// From lines of a category, a tab and a sentence.
result<examples> invented_examples(const fs::path& file);

/// Every statement and clause that people typed in the home's sessions of the labelled projects. A
/// label is a project, a message's hash, the first and last byte of a span, and its category.
result<examples> real_examples(const fs::path& labels, const fs::path& home);

}  // namespace gitmem::scorer
