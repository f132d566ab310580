#pragma once

#include <functional>
#include <unordered_set>

#include "pipeline/capture/position.hpp"

/// Reads a session that an agent's log may have rewound or spread over several files.
namespace gitmem::capture {

/// The records of one file that belong to a session.
struct log_part {
  fs::path file;
  std::uint64_t from = 0;
  std::uint64_t to = std::numeric_limits<std::uint64_t>::max();
  std::unordered_set<std::uint64_t> left_out;  ///< By where they start.
};

/// Which of a log's records count. That takes a pass of its own, since a later record can take an
/// earlier one back.
struct log_survey {
  std::vector<log_part> parts;  ///< The last is of the transcript's own file.
  std::string last_record;      ///< For the cursor.
  bool took_back = false;       ///< The person rewound.
  bool reaches_back = false;    ///< The records bear on those before the cursor.
  bool is_provisional = false;  ///< Records yet to come may bear on these in any way.
};

/// Whether the log is what was read, with records behind it that change nothing of that.
bool only_adds(const transcript& source, const cursor& last);

/// Visits the records that count from the cursor on, and moves it to the end. A broken one comes
/// as an empty node. True if the person took turns back.
result<bool> read_log(const transcript& source, cursor& last,
                      const std::function<void(node)>& visit);

}  // namespace gitmem::capture
