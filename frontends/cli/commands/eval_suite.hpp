#pragma once

#include "frontends/cli/parser/command.hpp"
#include "frontends/eval/suite.hpp"

/// What the commands that run a suite share.
namespace gitmem::cli {

/// A command that builds a suite, runs it and prints its report.
class suite_command : public command {
 public:
  void declare(options& flags) final;
  result<void> run(context& here) final;

 protected:
  virtual void declare_own(options& flags) = 0;
  virtual result<eval::suite> build(context& here) = 0;

  eval::run_options how_;

 private:
  result<void> choose_encoder(eval::suite& cases, const context& here);

  bool is_lexical_ = false;
};

}  // namespace gitmem::cli
