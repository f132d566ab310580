#include "frontends/cli/command.hpp"
#include "frontends/cli/every_project.hpp"
#include "frontends/cli/recurrences.hpp"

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
  }

  result<void> run(context& here) override {
    GITMEM_CHECK(catch_up_every_project(here));
    GITMEM_TRY(const auto report, here.submit(request_));
    const auto& found = report.proposed;
    if (here.prints_json())
      here.out.print(json::object({{"status", "ok"},
                                   {"mode", "cross_project_proposal"},
                                   {"branch", json{}},
                                   {"target_repo", "user"},
                                   {"target_file", found.target_file},
                                   {"fact_id", report.id},
                                   {"proposal", recurrence_json(found)}}));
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
      {"propose", command_group::review, "Propose a fact of several projects for your user memory",
       "gitmem propose --cross-project --proposal-key \"use pnpm, never npm\""});
}

}  // namespace gitmem::cli
