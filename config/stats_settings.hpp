#pragma once

namespace gitmem::config {

struct stats_settings {
  bool enabled = true;
};

}  // namespace gitmem::config
