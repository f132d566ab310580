#pragma once

#include <istream>
#include <optional>

#include "messages/base/error.hpp"

/// Cuts a stream into messages, by lines or by `Content-Length`.
namespace gitmem::mcp {

enum class framing { line, content_length };

struct incoming {
  framing style = framing::line;
  result<std::string> text;  ///< A message over the limit is passed over, and leaves an error.
};

/// Nothing at the end of the input. Blank lines are skipped.
std::optional<incoming> read_message(std::istream& input);

std::string frame(std::string_view text, framing style);

}  // namespace gitmem::mcp
