#pragma once

#include <string>

namespace gitmem::config {

struct govern_settings {
  std::string l2_model;  ///< If empty, the provider's own.
};

}  // namespace gitmem::config
