#pragma once

#include "frontends/mcp/open_calls.hpp"
#include "frontends/mcp/tools.hpp"

/// Answers the methods of MCP.
namespace gitmem::mcp {

enum class rpc_error {
  parse = -32700,
  invalid_request = -32600,
  no_method = -32601,
  internal = -32603
};

json refusal(const json& id, rpc_error code, std::string_view message);

/// Whether a server that was started there has to ask its client for the workspace.
bool needs_roots(const fs::path& cwd);

/// Speaks JSON-RPC with one client, for whom it acts as an agent.
class server {
 public:
  server(fs::path cwd, invocation::job_runner engine, permission allowed)
      : cwd_{std::move(cwd)}, engine_{std::move(engine)}, allowed_{allowed} {}

  /// The reply to a message; empty if it takes none. A call that is asked to stop gets none.
  std::string answer(const std::string& message, const stop_sources& stops = {});
  /// The folders of the client's workspace, which stand for the one in which it was started.
  void work_in(std::vector<fs::path> roots) { roots_ = std::move(roots); }

 private:
  std::optional<json> answer_one(const json& request, const stop_sources& stops);
  json initialize(const json& parameters);
  std::string instructions() const;
  bool offers(const tool& each) const;
  json list_tools() const;
  json call_tool(const json& parameters) const;
  invocation::context context_in(const fs::path& folder) const;
  result<workspace> workspace_for(const tool& chosen, const json& arguments,
                                  const environment& env) const;
  result<json> run_tool(const tool& chosen, const json& arguments) const;

  fs::path cwd_;
  std::vector<fs::path> roots_;
  invocation::job_runner engine_;
  permission allowed_;
  std::string client_ = "mcp";
};

}  // namespace gitmem::mcp
