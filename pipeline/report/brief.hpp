#pragma once

#include "storage/index/memory.hpp"

namespace gitmem::report {

struct brief_request {
  /// Short, and only what the next session needs: no diary, and no notes that quote files.
  bool for_session = false;
  std::optional<std::size_t> limit;  ///< Of entries.
  std::optional<std::size_t> max_bytes;
  std::string client;  ///< The agent that it is for, if any.
};

/// Where a project stands, in Markdown. Its last line tells its size and what was cut.
struct brief {
  std::string text;
  std::size_t max_bytes = 0;
  std::size_t entries = 0;
  std::size_t shortened = 0;
  std::vector<std::pair<std::string, std::size_t>> left_out;  ///< By section.
};

/// Writes nothing, not even what it has said.
result<brief> make_brief(const brief_request& request, const storage::memory& memory,
                         const workspace& where);

/// As Markdown: the one that somebody wrote or, if it is later, this branch's unfinished episode.
result<std::string> latest_handover(const workspace& where);

}  // namespace gitmem::report
