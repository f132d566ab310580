#pragma once

#include "frontends/cli/parser/options.hpp"
#include "frontends/invocation/context.hpp"

namespace gitmem::cli {

/// The part of `import` that takes in what `export` wrote.
class backup_import {
 public:
  void declare(options& flags, options::handle adapter);
  bool is_asked_for() const { return full_ || memories_ || force_; }
  result<void> run(context& here, bool dry_run) const;

 private:
  std::optional<fs::path> full_;
  std::optional<fs::path> memories_;
  bool force_ = false;
};

}  // namespace gitmem::cli
