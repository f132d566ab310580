#pragma once

#include <vector>

#include "messages/base/text.hpp"

/// Cuts an imported document into passages.
namespace gitmem::capture {

/// A part of a document that can be quoted alone.
struct passage {
  std::string heading;
  std::string text;

  bool operator==(const passage&) const = default;
};

struct outline {
  std::string type;  ///< From the front matter, as Claude Code's memory files have it.
  std::vector<passage> passages;
  std::string paths;  ///< The patterns of the files to which its front matter limits it, if any.
};

/// Splits Markdown at its headings, and then between paragraphs or lines into about 800 bytes.
/// Code blocks stay whole. Comments, badges, tables of contents and generated memory blocks go.
outline outline_of(std::string_view markdown);

}  // namespace gitmem::capture
