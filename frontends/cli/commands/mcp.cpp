#include "frontends/cli/parser/command.hpp"
#include "frontends/mcp/server.hpp"
#include "frontends/mcp/serving.hpp"

namespace gitmem::cli {
namespace {

class mcp_command : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--read-only", read_only_, "Offer no tool that writes");
  }

  result<void> run(context& here) override {
    mcp::serve(here.cwd, here.engine(),
               read_only_ ? mcp::permission::read_only : mcp::permission::read_write);
    return {};
  }

  bool starts_in_given_folder() const override { return true; }

 private:
  bool read_only_ = false;
};

}  // namespace

void add_mcp_commands(command_table& table) {
  table.add<mcp_command>({"mcp", command_group::agents,
                          "Serve memory to an agent over MCP, on standard input and output",
                          "gitmem mcp --read-only"});
}

}  // namespace gitmem::cli
