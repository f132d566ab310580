#pragma once

#include "frontends/mcp/tools.hpp"

namespace gitmem::mcp {

/// Speaks JSON-RPC with one client, for whom it acts as an agent.
class server {
 public:
  server(fs::path cwd, invocation::job_runner engine, permission allowed)
      : cwd_{std::move(cwd)}, engine_{std::move(engine)}, allowed_{allowed} {}

  /// The reply to a message; empty if it takes none.
  std::string answer(const std::string& message);
  /// The folders of the client's workspace, which stand for the one in which it was started.
  void work_in(std::vector<fs::path> roots) { roots_ = std::move(roots); }

 private:
  std::optional<json> answer_one(const json& request);
  json initialize(const json& parameters);
  bool offers(const tool& each) const;
  json list_tools() const;
  json call_tool(const json& parameters) const;
  result<workspace> workspace_for(const tool& chosen, const json& arguments,
                                  const environment& env) const;
  result<json> run_tool(const tool& chosen, const json& arguments) const;

  fs::path cwd_;
  std::vector<fs::path> roots_;
  invocation::job_runner engine_;
  permission allowed_;
  std::string client_ = "mcp";
};

/// Serves standard input until it ends.
void serve(const fs::path& cwd, const invocation::job_runner& engine, permission allowed);

}  // namespace gitmem::mcp
