#pragma once

#include "frontends/cli/context.hpp"
#include "frontends/cli/options.hpp"
#include "messages/govern_job.hpp"

namespace gitmem::cli {

json proposal_json(const proposal& item);
void show_proposal(const output& out, const proposal& item);

/// The open proposal on a branch that starts like this, if there is one.
result<std::optional<proposal>> proposal_on(std::string_view branch, const context& here);
/// For a command whose whole work is a proposal. It fails if that could not be sent.
result<void> report_proposed(const proposed_report& report, context& here);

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
  std::string mode_;
  l2_request request_;
};

/// `health --governance`.
result<void> show_governance(bool as_json, context& here);

}  // namespace gitmem::cli
