#include "frontends/cli/parser/command.hpp"
#include "frontends/cli/proposal_view.hpp"
#include "frontends/cli/recurrences.hpp"
#include "frontends/common/team_shapes.hpp"
#include "frontends/invocation/every_project.hpp"

namespace gitmem::cli {
namespace {

class propose_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--cross-project", cross_project_, "Propose a fact that several projects have")
        .required();
    flags
        .value("--proposal-key", request_.key,
               "Its key or text, as `audit --cross-project` lists it")
        .required();
    const auto push = flags.flag("--push", request_.pushes, "Push it for review, as a branch");
    flags.flag("--open-pr", request_.opens_pull, "The same, and open a pull request")
        .excludes(push);
  }

  result<void> run(context& here) override {
    GITMEM_CHECK(catch_up_every_project(here));
    GITMEM_TRY(const auto report, here.submit(request_));
    const auto& found = report.proposed;
    GITMEM_TRY(const auto sent, proposal_on(report.branch, here));
    here.failed = sent && !sent->problem.empty();
    if (here.prints_json())
      here.out.print(encoded(promotion_view{report, sent}));
    else if (sent)
      show_proposal(here.out, *sent);
    else
      here.out.line(format("{} holds in every project now: {}", report.id, found.text));
    return {};
  }

 private:
  propose_request request_;
  bool cross_project_ = false;
};

}  // namespace

void add_propose_commands(command_table& table) {
  table.add<propose_command>(
      {"propose", command_group::curating,
       "Propose a fact of several projects for your user memory",
       "gitmem propose --cross-project --proposal-key \"use pnpm, never npm\""});
}

}  // namespace gitmem::cli
