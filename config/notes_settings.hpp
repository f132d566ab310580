#pragma once

#include "messages/base/text.hpp"

namespace gitmem::config {

struct notes_settings {
  strings generated_paths;
  strings pending_folders = {"~/Documents"};
};

}  // namespace gitmem::config
