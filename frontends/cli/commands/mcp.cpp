#include <algorithm>

#include "frontends/cli/parser/command.hpp"
#include "frontends/mcp/server.hpp"
#include "frontends/mcp/serving.hpp"
#include "frontends/setup/install_items.hpp"

namespace gitmem::cli {
namespace {

/// An entry that is outdated may name a program that is gone.
bool has_working_server(const config::client& host, const environment& env) {
  return std::ranges::any_of(setup::install_items_of(host, env), [](const auto& item) {
    return item.what == setup::part::mcp && item.state() == setup::install_state::installed;
  });
}

class mcp_command : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--read-only", read_only_, "Offer no tool that writes");
    flags.value("--plugin", plugin_of_, "Offer nothing if this agent has the server from `setup`");
  }

  result<void> run(context& here) override {
    const auto* host = config::find_client(plugin_of_);
    if (host == nullptr && !plugin_of_.empty())
      return fail(errc::usage, "gitmem knows no agent '{}'", plugin_of_);
    auto allowed = read_only_ ? mcp::permission::read_only : mcp::permission::read_write;
    if (host != nullptr && has_working_server(*host, here.env))
      allowed = mcp::permission::nothing;
    mcp::serve(here.cwd, here.engine(), allowed);
    return {};
  }

  bool starts_in_given_folder() const override { return true; }

 private:
  bool read_only_ = false;
  std::string plugin_of_;
};

}  // namespace

void add_mcp_commands(command_table& table) {
  table.add<mcp_command>({"mcp", command_group::agents,
                          "Serve memory to an agent over MCP, on standard input and output",
                          "gitmem mcp --read-only"});
}

}  // namespace gitmem::cli
