#pragma once

#include <functional>

#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"
#include "pipeline/capture/document.hpp"

/// Reads a transcript line by line, compressed or not.
namespace gitmem::capture {

struct line {
  std::string_view text;  ///< Without its line end; empty if it is too long.
  std::uint64_t start = 0;
  std::uint64_t end = 0;  ///< Where the next line starts.
  bool too_long = false;
  bool finished = true;  ///< False for a last line that has no line end yet.
};

enum class then { go_on, stop };

bool is_compressed(const fs::path& file);

/// Holds one line in memory at a time. LF, CRLF and CR end one. The offsets in a `.zst` file are
/// those of its content, and it is always read from its start.
result<void> for_each_line(const fs::path& file, std::uint64_t from,
                           const std::function<then(const line&)>& visit);

/// The same for JSON lines. A line that is no JSON object comes as an empty node, except for an
/// unfinished last one. Returns the offset from which a later read goes on.
result<std::uint64_t> for_each_record(const fs::path& file, std::uint64_t from,
                                      const std::function<then(node)>& visit);

/// The same for the records that start in `[from, to)`, each with where it starts.
result<std::uint64_t> for_each_record_in(const fs::path& file, std::uint64_t from, std::uint64_t to,
                                         const std::function<void(node, std::uint64_t)>& visit);

}  // namespace gitmem::capture
