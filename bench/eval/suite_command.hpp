#pragma once

#include "bench/eval/suite.hpp"
#include "frontends/cli/command.hpp"

namespace gitmem::eval {

/// A command that builds a suite, runs it and prints its report.
class suite_command : public cli::command {
 public:
  void declare(cli::options& flags) final;
  result<void> run(cli::context& here) final;

 protected:
  virtual void declare_own(cli::options& flags) = 0;
  virtual result<suite> build(cli::context& here) = 0;

  run_options how_;
};

}  // namespace gitmem::eval
