#pragma once

#include "config/json.hpp"
#include "messages/requests/dream.hpp"
#include "pipeline/code_history/outline.hpp"
#include "pipeline/code_history/policy.hpp"

/// The files under a memory repo's `codebase/`: the code map, onboarding briefs, the docs registry.
namespace gitmem::code_history {

inline constexpr auto briefs_folder = "codebase/onboarding";
inline constexpr std::size_t longest_brief_line = 240;

struct code_module {
  std::string path;
  outline shape;  ///< Only of code, and redacted.
};

/// Every tracked file in `folder`, which is relative to `root`, as the work tree has it.
result<std::vector<code_module>> map_code(const fs::path& root, std::string_view folder,
                                          const policy& rules, const workspace& where);

/// One for each brief whose sources are no longer as it describes them.
std::vector<lint_finding> drifted_briefs(const workspace& where);

struct task_docs {
  std::string matched;  ///< The task type that has them: the one asked for, or one above it.
  json docs;
  fs::path registry;
};
/// `backend.api.auth` falls back to `backend.api`, to `backend`, and then to `default`.
result<task_docs> docs_for(std::string_view task_type, const workspace& where);

}  // namespace gitmem::code_history
