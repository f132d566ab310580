#pragma once

namespace gitmem::config {

/// What passes between projects.
struct sharing_settings {
  bool sealed = false;
  int most_lines = 2;
  bool promote_at_once = false;
};

}  // namespace gitmem::config
