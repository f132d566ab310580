#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/store_shapes.hpp"
#include "messages/requests/store.hpp"

namespace gitmem::cli {
namespace {

class migrate_files_command final : public command {
 public:
  result<void> run(context& here) override {
    const migrate_request request;
    GITMEM_TRY(const auto report, here.submit(request));
    const bool applied = !report.paths.empty();
    if (here.prints_json())
      here.out.print(encoded(report, request));
    else
      here.out.line(applied ? format("Gave {} their version.", counted(report.paths.size(), "file"))
                            : "Every fact file is up to date.");
    return {};
  }
};

class migrate_scope_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--from", request_.from, "The old path in the project, or its fact file")
        .required();
    flags.value("--to", request_.to, "The new one").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    if (here.wants_json)
      here.out.print(encoded(report));
    else if (here.out.is_terminal())
      here.out.line(format("Moved {} to {}.", counted(report.facts, "fact"), request_.to));
    else
      here.out.line(report.file.string());
    return {};
  }

 private:
  migrate_scope_request request_;
};

}  // namespace

void add_migrate_commands(command_table& table) {
  constexpr auto group = command_group::store;
  table.add<migrate_files_command>(
      {"migrate", group, "Bring fact files up to the current format", "gitmem migrate"});
  table.add<migrate_scope_command>({"migrate-scope", command_group::curating,
                                    "Make facts follow a file or folder that was renamed",
                                    "gitmem migrate-scope --from app/pay --to app/billing"});
}

}  // namespace gitmem::cli
