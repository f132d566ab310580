#pragma once

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

namespace gitmem::encoder {

/// Makes a model file of a folder that sentence-transformers has saved: a BERT with mean pooling.
/// Of any other model it tells what is not supported, and leaves `path` as it was.
result<void> convert_model(const fs::path& folder, const fs::path& path);

}  // namespace gitmem::encoder
