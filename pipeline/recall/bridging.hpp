#pragma once

#include "storage/index/memory.hpp"

/// The block of facts in an instruction file, for agents that have no hooks.
namespace gitmem::recall {

/// Claude Code and Gemini would load the file after an `@`, and a comment would hide what follows.
std::string without_includes(std::string_view text);

/// The most trusted facts of one repo that may be committed and hold for everyone, one a line.
result<std::string> bridge_body(const storage::memory& memory, const workspace& where,
                                repo_kind repo);

/// The lines of a block that are neither in memory nor forgotten.
result<strings> unknown_lines(std::string_view body, const storage::memory& memory,
                              const workspace& where);

}  // namespace gitmem::recall
