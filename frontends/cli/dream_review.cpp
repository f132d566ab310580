#include "frontends/cli/dream_review.hpp"

#include "frontends/cli/proposal_view.hpp"
#include "frontends/common/permissions.hpp"
#include "frontends/common/team_shapes.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "pipeline/proposals/review/listing.hpp"

namespace gitmem::cli {

void dream_review::declare(options& flags) {
  flags.value("--mode", mode_, "For this dream, in place of dream.mode");
  flags.choice(
      "--tier", {"l1", "l2"}, [this](std::size_t n) { is_l2_ = n == 1; },
      "l1 learns, and is the default; l2 reviews a pull request");
  flags.value("--pr", request_.proposal,
              "For l2: the pull request's number, or a proposal's branch");
  flags.flag("--user", for_user_, "For l2: it is one of the user repo");
  flags.value("--head-sha", request_.head, "For l2: refuse unless this is its last commit");
  flags.value("--force-reason", request_.force_reason,
              "For l2, with --force: why an approval is merged without a person's");
}

result<void> dream_review::prepare(context& here) const {
  if (!is_l2_ &&
      (for_user_ || !(request_.proposal + request_.head + request_.force_reason).empty()))
    return fail(errc::usage, "--pr, --user, --head-sha and --force-reason go with --tier l2");
  return mode_ ? use_dream_mode(here, *mode_) : result<void>{};
}

result<void> dream_review::run_l2(bool force, const std::string& provider, const std::string& model,
                                  context& here) const {
  auto request = request_;
  if (request.proposal.empty())
    return fail(errc::usage, "--tier l2 needs --pr");
  if (force == trim(request.force_reason).empty())
    return fail(errc::usage, "--force and --force-reason go together; the reason is put on record");
  request.provider = provider;
  request.model = model;
  if (for_user_)
    request.repo = repo_kind::user;
  const auto report = here.submit(request);
  if (!report && here.prints_json() && report.error().code != errc::usage)
    here.out.print(encoded(failed_review_view{report.error()}));
  GITMEM_CHECK(report);
  if (here.prints_json()) {
    here.out.print(encoded(*report));
    return {};
  }
  show_proposal(here.out, report->reviewed);
  for (const auto& violation : report->verdict.violations)
    here.out.line(violation, style::red);
  here.out.line(format("L2: {}, as {}; {}", name(report->verdict.action), report->verdict.reason,
                       report->audit_note),
                style::bold);
  return {};
}

json dream_review::with_proposal(const json& report, const context& here) {
  const auto where = here.find_workspace();
  if (!where || !proposals::has_outbox(*where))
    return report;
  return encoded(proposed_dream_view{
      report, proposal_on(proposals::kinds::dream.prefix, here).value_or(std::nullopt)});
}

}  // namespace gitmem::cli
