#pragma once

#include "config/sync_settings.hpp"
#include "frontends/cli/parser/options.hpp"
#include "frontends/invocation/context.hpp"
#include "messages/requests/proposals.hpp"

/// The flags and output of `dream` that concern review.
namespace gitmem::cli {

/// What `dream` has for review: its flags, L2, and the proposal in its report.
class dream_review {
 public:
  void declare(options& flags);
  /// Checks the flags, and has the command's jobs run in the mode that they ask for.
  result<void> prepare(context& here) const;

  bool is_l2() const { return is_l2_; }
  result<void> run_l2(bool force, const std::string& provider, const std::string& model,
                      context& here) const;
  /// Adds `pr_proposal` to a dream's report.
  static json with_proposal(const json& report, const context& here);

 private:
  bool is_l2_ = false;
  bool for_user_ = false;
  std::optional<config::dream_mode> mode_;
  l2_request request_;
};

}  // namespace gitmem::cli
